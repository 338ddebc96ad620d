"""The embedding models' names. Imports nothing, so that help is instant."""

DEFAULT_SEMANTIC_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
