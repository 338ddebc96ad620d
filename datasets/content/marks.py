"""The marks by which a table or front matter says that a page is not public."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from bayleaf.datasets.io.html import says_noindex
from bayleaf.datasets.io.tables import fold

_YES = re.compile("true|yes|y|1|x|on|ja|oui|s[ií]|wahr|vrai|draft|noindex|はい|[○〇✓]", re.IGNORECASE)
_NO = re.compile(r"false|no[n]?|n|nein|off|falsch|faux|noindex|never|'?(0|-1|2)|いいえ|×", re.IGNORECASE)
_DRAFT = re.compile(
    "draft|private|hidden|unlisted|(un|not)publi|entwurf|brouillon|borrador|下書き|非公開|非表示",
    re.IGNORECASE,
)
_OFFLINE = re.compile(
    r"pending|future|scheduled|trash|archived|deleted|removed|staging|disabled|review"
    r"|^(in|non|not)(act|ind|vis|found)|^(false|no|0|[345]\d\d)$"
)
_ONLINE = re.compile(
    "publish(ed)?|public|active|enabled|paused|live|online|visible|catalog|search|indexable|ok|200|公開(中|済み?)?"
)
_SHOWN = "(is)?(publish(ed)?(ononlinestore)?|public|visible|indexable)|公開(済み)?"
_STATUS = "(post|page|publish|publication)?status(code)?|visibility|indexability|ステータス|公開状態"

Test = Callable[[str], object]
# A field's folded name, and the test of its value.
_MARKS: dict[str, Test] = {
    "(is)?(draft|private|hidden|unlisted)|contentprotected|.*noindex|下書き|非公開": _YES.fullmatch,
    f"{_SHOWN}|.*robotsindex": lambda value: _NO.fullmatch(value) or _DRAFT.search(value),
    r".*robots(tag)?\d?": says_noindex,
    "(post)?password": bool,
    _STATUS: _DRAFT.search,
}
# In front matter these say something else, as of a project that is archived. "Control" is Atom's.
_TABLE_MARKS: dict[str, Test] = {"archived|control": _YES.fullmatch, "(is)?(active|enabled)": _NO.fullmatch}


def is_marked(name: str, value: str) -> bool:
    """Whether a field keeps its page from the public, as `draft: true` does."""
    return bool(value and (test := _test(fold(name), False)) and test(value))


def is_mark(column: str) -> bool:
    return _test(column, True) is not None


def marked_cells(column: str, cells: Sequence[str]) -> set[str]:
    """The values in a column that keep a page from the public. `column` is its folded name."""
    counts, test = Counter(cells), _test(column, True)
    marked = {cell for cell in counts if cell and test and test(cell)}
    if re.fullmatch(_SHOWN, column) and any(map(_YES.fullmatch, counts)):
        marked.add("")  # a box that is not ticked
    if re.fullmatch(_STATUS, column):
        words = Counter(fold(cell) for cell in cells if cell not in marked)
        # A word that is not known is the public one only if none is known, and most pages have it.
        public = set(filter(_ONLINE.fullmatch, words)) or {
            word for word, count in words.items() if 2 * count > words.total() - words[""]
        }
        marked |= {
            cell for cell in counts if cell and (fold(cell) not in public or _OFFLINE.search(fold(cell)))
        }
    return marked


@lru_cache(4096)
def _test(name: str, in_table: bool) -> Test | None:
    marks = _MARKS | _TABLE_MARKS if in_table else _MARKS
    return next((test for names, test in marks.items() if re.fullmatch(names, name[:200])), None)
