"""What the network learners take when nothing is said. Imports nothing, so that help is instant."""

DEFAULT_PARENTS = 4
SEARCH_SECONDS = 60.0
