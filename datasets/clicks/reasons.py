"""Why a line is not a page view, in the words that `inspect` prints. The first that applies counts."""

BLANK = "headers and blank lines"
BROKEN = "broken lines"
OTHER_EVENT = "other events"
OUTSIDE_PERIOD = "outside the period"
OTHER_HOST = "other hosts"
EXCLUDED_VISITOR = "excluded visitors"
BOT = "bots"
ASSET = "assets"
FEED = "feeds"
API = "API calls"
OTHER_METHOD = "other methods"
REDIRECT = "redirects"
ERROR = "errors"
OTHER_STATUS = "other statuses"
PREFETCH = "prefetches"
EXCLUDED = "excluded pages"
NO_VISITOR = "no visitor"
REPEATED = "repeated in overlapping logs"
CRAWLER = "crawlers"
# Then come the reasons for which a page is withheld, in `engine.pages.publishing.verdict`.
LED_BY_BOX = "clicks on the box"

# Of whole files.
EMPTY = "it is empty"
ERROR_LOG = "it is an error log, not an access log"
BRING = "Bring an access log, a table with a row per page view, or a list with one visit per line."


class Unusable(Exception):
    """Why a whole file is not read, as a clause about "it", and what to do instead, as a sentence."""

    def __init__(self, cause: str, advice: str = "") -> None:
        self.cause, self.advice = cause, advice
