"""What the server's refusals show: pages that are gone, and pages that strangers may not see."""

from collections.abc import Callable

import numpy as np

from bayleaf.engine.kernels import Flags, Floats
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing.evidence import MANY, SEVERAL, Evidence, Requests
from bayleaf.engine.pages.publishing.hints import is_log_in, is_translation

_GONE = 6  # the weight of one person who is told that a page is missing, or of two bots
_PROGRAM = shown.IS_BOT | shown.IS_CRAWLER
_LONG_SECONDS = 86_400  # or a quarter of a shorter log


def gone(evidence: Evidence) -> Flags:
    """Whether, since a page was last served, enough visitors were told that it is missing or is elsewhere."""
    views, answers = evidence.views, evidence.answers
    failures = answers.where(answers.having(shown.FAILED) & ~answers.having(shown.ALTERED))
    if not len(failures.pages):
        return np.zeros(len(evidence.pages), bool)
    last_served = evidence.latest(views, answers.where(answers.having(shown.SERVED)))
    earlier = failures.where(failures.times <= last_served[failures.pages])
    since = failures.where(failures.times > last_served[failures.pages])
    since = since.last_of_each(since.visitors)
    is_bot, translated = since.having(_PROGRAM), _led_to(is_translation, since, evidence)

    weights = np.where(is_bot, _GONE // 2, _GONE) * (since.having(shown.MISSING | shown.MOVED) & ~translated)
    if earlier.having(shown.MOVED).any():
        # Live pages answer 301 too, as from http to https, so one that nobody followed says little.
        doubtful = since.having(shown.MOVED) & (since.links < 0)
        weights[doubtful] = np.where(is_bot[doubtful], 0, _GONE // 3)
    else:
        weights[since.having(shown.MOVED) & is_bot & ~translated] = _GONE // 3

    # These answers also come from a firewall, a log-in or a pause for maintenance, so they must have lasted.
    slow = np.where(translated, since.having(shown.MOVED), since.having(shown.REFUSED))
    slow &= ~is_bot | since.having(shown.SEARCH_ENGINE)
    walled = np.unique(earlier.pages[earlier.having(shown.REFUSED) & ~earlier.having(_PROGRAM)])
    guarded = len(walled) >= SEVERAL or views.having(shown.LOGGED_IN).sum() * 2 > len(views.pages)
    if guarded:  # live pages refuse strangers, so those count only where a page hardly did before
        was_open = evidence.views_per_page >= MANY * (evidence.per_page(earlier.pages) + 1)
        slow &= since.having(shown.FROM_INSIDE | shown.LOGGED_IN | shown.MOVED) | was_open[since.pages]
    told = since.where(slow)
    lasted = evidence.latest(told) + evidence.latest(told._replace(times=-told.times))
    period = np.ptp(np.append(views.times, failures.times))
    slow &= lasted[since.pages] >= min(_LONG_SECONDS, period / 4)
    weights[slow] = np.where(is_bot[slow] | guarded, _GONE // 3, _GONE // 2)
    return np.asarray(np.bincount(since.pages, weights, len(evidence.pages)) >= _GONE)


def last_open(evidence: Evidence) -> Floats:
    """When each page was last served to a stranger: a bot, or a guest who came from a search engine."""
    views, answers = evidence.views, evidence.answers
    guests = views.having(shown.FROM_SEARCH) & ~views.having(shown.LOGGED_IN)
    bots = answers.having(shown.SERVED) & answers.having(shown.IS_BOT) & ~answers.having(shown.LOGGED_IN)
    return evidence.latest(views.where(guests), answers.where(bots))


def refusals(evidence: Evidence, open_until: Floats) -> tuple[Requests, Requests]:
    """Those who were asked to log in, and those who were turned away and never served: each once a page."""
    answers, readers = evidence.answers, evidence.readers
    refused = answers.where(answers.having(shown.REFUSED) & ~answers.having(shown.ALTERED))
    asked = refused.having(shown.CHALLENGED) | _led_to(lambda _, to: is_log_in(to), refused, evidence)
    turned = ~asked & ~_led_to(_is_other_form, refused, evidence)
    # A firewall turns some clients away from any page.
    turned &= ~refused.having(shown.IS_BOT) | refused.having(shown.SEARCH_ENGINE)
    turned &= ~np.isin(refused.people, refused.people[open_until[refused.pages] > refused.times])
    in_doubt = evidence.per_page(refused.pages[turned])[readers.pages] > 0
    served = readers.pages[in_doubt].astype(np.int64) << 32 | readers.people[in_doubt]
    turned &= ~np.isin(refused.pages.astype(np.int64) << 32 | refused.people, served)
    asked_ones, turned_ones = refused.where(asked), refused.where(turned)
    return asked_ones.last_of_each(asked_ones.people), turned_ones.last_of_each(turned_ones.people)


def _is_other_form(page: str, other: str) -> bool:
    """As /docs leads to /docs/intro, or to /en/docs."""
    return other.startswith(page.rstrip("/")) or is_translation(page, other)


def _led_to(is_such: Callable[[str, str], bool], answers: Requests, evidence: Evidence) -> Flags:
    """Which answers were redirects that were followed, from and to such pages."""
    keys = answers.pages.astype(np.int64) << 32 | (answers.links + 1)
    redirects, codes = np.unique(keys, return_inverse=True)
    pairs = (divmod(each, 1 << 32) for each in redirects.tolist())
    flags = [to > 0 and is_such(evidence.pages[page], evidence.pages[to - 1]) for page, to in pairs]
    return np.array(flags, bool)[codes]
