"""Names and limits that a command line needs before it loads anything heavy."""

METHODS = ("graph", "greedy")
DEFAULT_THRESHOLD = 0.5
LEVELS = 5  # below the root, in a tree that bayleaf lays out
DOUBTFUL = 0.5  # the confidence under which a filed ad is worth a look
UPDATES_KEPT = 3  # the latest, which can be undone

MAX_GIVEN = 50_000  # categories; Shopify's standard has about 12,000
MAX_GIVEN_DEPTH = 20
MAX_ADS = 1_000_000
MAX_DEPTH = 64  # levels of categories in any taxonomy
MAX_LABEL = 200  # characters
MAX_TEXT = 100_000  # characters of an ad's title, text or address
MAX_FILE_BYTES = 2**30
