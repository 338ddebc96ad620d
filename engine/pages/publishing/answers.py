"""What the server's refusals show: pages that are gone, and pages that strangers may not see."""

from collections.abc import Callable

import numpy as np

from bayleaf.engine.kernels import Flags
from bayleaf.engine.pages.addresses import spellings
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing.evidence import SEVERAL, Evidence, Requests
from bayleaf.engine.pages.publishing.hints import is_log_in, is_translation

_GONE = 6  # the weight of one person who is told that a page is missing, or of two bots
_LONG_SECONDS = 86_400  # or a quarter of a shorter log


def gone(evidence: Evidence) -> Flags:
    """Whether, since a page was last served, enough visitors were told that it is missing or is elsewhere."""
    answers = evidence.answers
    failures = answers.where(answers.having(shown.FAILED) & ~answers.having(shown.ALTERED))
    if not len(failures.pages):
        return np.zeros(len(evidence.pages), bool)
    last_served = evidence.latest(evidence.views, answers.where(answers.having(shown.SERVED)))
    earlier = failures.where(failures.times <= last_served[failures.pages])
    since = failures.where(failures.times > last_served[failures.pages])
    since = since.last_of_each(since.visitors)
    is_bot, translated = since.having(shown.BOT | shown.CRAWLER), _led_to(is_translation, since, evidence)

    weights = np.where(is_bot, _GONE // 2, _GONE) * (since.having(shown.MISSING | shown.MOVED) & ~translated)
    if earlier.having(shown.MOVED).any():
        # Live pages answer 301 too, as from http to https, so one that nobody followed says little.
        doubtful = since.having(shown.MOVED) & (since.links < 0)
        weights[doubtful] = np.where(is_bot[doubtful], 0, _GONE // 3)
    else:
        weights[since.having(shown.MOVED) & is_bot] = _GONE // 3

    # These answers also come from a firewall, a log-in or a pause for maintenance, so they must have lasted.
    slow = since.having(shown.REFUSED) & ~translated | since.having(shown.MOVED) & translated
    slow &= ~is_bot | since.having(shown.SEARCH_ENGINE)
    walled = np.unique(
        earlier.pages[earlier.having(shown.REFUSED) & ~earlier.having(shown.BOT | shown.CRAWLER)]
    )
    if len(walled) >= SEVERAL or evidence.views.having(shown.LOGGED_IN).mean() > 0.5:
        slow &= since.having(shown.FROM_INSIDE | shown.LOGGED_IN) | since.having(shown.MOVED)
    refusals = since.where(slow)
    lasted = evidence.latest(refusals) + evidence.latest(refusals._replace(times=-refusals.times))
    slow &= lasted[since.pages] >= min(
        _LONG_SECONDS, np.ptp(np.append(evidence.views.times, since.times)) / 4
    )
    weights[slow] = np.where(is_bot[slow], _GONE // 3, _GONE // 2)
    return np.asarray(np.bincount(since.pages, weights, len(evidence.pages)) >= _GONE)


def strangers_served(evidence: Evidence) -> list[Requests]:
    """The requests that show a page to be open: a bot's, or that of a guest who came from a search engine."""
    views, answers = evidence.views, evidence.answers
    return [
        views.where(views.marks & (shown.FROM_SEARCH | shown.LOGGED_IN) == shown.FROM_SEARCH),
        answers.where(
            answers.marks & (shown.SERVED | shown.BOT | shown.LOGGED_IN) == shown.SERVED | shown.BOT
        ),
    ]


def refusals(evidence: Evidence) -> tuple[Requests, Requests]:
    """Those who were asked to log in, and those who were turned away and never served: each once a page."""
    answers = evidence.answers
    refused = answers.where(answers.having(shown.REFUSED) & ~answers.having(shown.ALTERED))
    asked = refused.having(shown.CHALLENGED) | _led_to(is_log_in, refused, evidence)
    # A firewall turns programs away from any page, and a redirect may be to the same page in another form.
    turned = ~asked & ~_led_to(is_translation, refused, evidence) & ~_led_below(refused, evidence)
    turned &= ~refused.having(shown.BOT) | refused.having(shown.SEARCH_ENGINE)
    if turned.any():
        readers = evidence.readers
        pairs = refused.pages.astype(np.int64) << 32 | refused.people
        turned &= ~np.isin(
            pairs, (readers.pages << 32 | readers.people)[np.isin(readers.pages, refused.pages)]
        )
        is_open = np.isfinite(evidence.latest(*strangers_served(evidence)))
        still_open = evidence.latest(*strangers_served(evidence))[refused.pages] > refused.times
        turned &= ~np.isin(refused.people, refused.people[is_open[refused.pages] & still_open])
    asked_ones, turned_ones = refused.where(asked), refused.where(turned)
    return asked_ones.last_of_each(asked_ones.people), turned_ones.last_of_each(turned_ones.people)


def _led_to(is_such: Callable[[str], bool], answers: Requests, evidence: Evidence) -> Flags:
    targets = np.unique(answers.links[answers.links >= 0]).tolist()
    return np.isin(answers.links, [page for page in targets if is_such(evidence.pages[page])])


def _led_below(answers: Requests, evidence: Evidence) -> Flags:
    """Redirects such as that from /docs to /docs/intro."""
    names, pairs = evidence.pages, zip(answers.pages.tolist(), answers.links.tolist(), strict=True)
    flags = (to >= 0 and names[to].startswith(spellings(names[page])[0].rstrip("/")) for page, to in pairs)
    return np.fromiter(flags, bool, len(answers.pages))
