"""Names and limits that a command line needs before it loads anything heavy."""

METHODS = ("graph", "greedy")
DEFAULT_THRESHOLD = 0.5

MAX_ADS = 1_000_000
MAX_DEPTH = 64  # levels of categories in any taxonomy
MAX_LABEL = 200  # characters
MAX_TEXT = 100_000  # characters of an ad's title, text or address
MAX_FILE_BYTES = 2**30
