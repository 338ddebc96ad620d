"""Sentence embeddings from an ONNX model on huggingface.co or in a folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.kernels import Floats
from bayleaf.engine.language.defaults import DEFAULT_SEMANTIC_MODEL, MULTILINGUAL_MODEL
from bayleaf.engine.language.japanese import JAPANESE
from bayleaf.engine.progress import Progress
from bayleaf.engine.text import xml_text

_TOKENS = 128  # read from each ad
_BATCH = 16
_UNKNOWN = 0.15  # a model cannot read a text if it does not know this share of the tokens
_JAPANESE_PROBE = "温泉旅館の宿泊予約"  # English vocabularies have the kana, but few kanji


def model_for(wanted: str, languages: Sequence[str]) -> str:
    """The default model reads only English, so it gives way to a multilingual one for other languages."""
    return MULTILINGUAL_MODEL if wanted == DEFAULT_SEMANTIC_MODEL and languages[0] != "en" else wanted


def embed(texts: Sequence[str], model: str, progress: Progress) -> Floats:
    """The mean of each text's token vectors, or zeros for a text that the model cannot read."""
    progress.step("Loading the model")
    tokenizer, session = _load(model)
    unknown = tokenizer.token_to_id("<unk>" if tokenizer.token_to_id("[UNK]") is None else "[UNK]")
    tokens = {text: tokenizer.encode(xml_text(text[: 10 * _TOKENS])).ids for text in dict.fromkeys(texts)}
    knows_japanese = unknown not in tokenizer.encode(_JAPANESE_PROBE).ids
    readable = [
        text
        for text, ids in tokens.items()
        if ids.count(unknown) < _UNKNOWN * len(ids) and (knows_japanese or not JAPANESE.search(text))
    ]
    if len(readable) <= len(tokens) / 2:
        raise BayleafError(
            f"{model} cannot read these ads' language. Use a model such as {MULTILINGUAL_MODEL}."
        )
    readable.sort(key=lambda text: len(tokens[text]))  # so that batches need little padding
    means: dict[str, Floats] = {}
    for start in range(0, len(readable), _BATCH):
        progress.step("Embedding ads", start, len(readable))
        batch = readable[start : start + _BATCH]
        means.update(zip(batch, _run(session, [tokens[text] for text in batch], model), strict=True))
    nothing = np.zeros_like(means[readable[0]])
    return np.array([means.get(text, nothing) for text in texts])


def _run(session: Any, batch: list[list[int]], model: str) -> Floats:
    sizes = np.array([len(ids) for ids in batch])
    mask = (np.arange(sizes.max()) < sizes[:, None]).astype(np.int64)
    ids = np.zeros_like(mask)
    ids[mask > 0] = np.concatenate(batch)
    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(mask)}
    try:
        states = session.run(None, {wanted.name: inputs[wanted.name] for wanted in session.get_inputs()})[0]
        return np.asarray(np.einsum("btd,bt->bd", states, mask / sizes[:, None]), np.float32)
    except Exception as error:  # onnxruntime's errors share no other base class
        raise BayleafError(f"{model} is not a sentence-embedding model: {error}") from error


def _load(model: str) -> tuple[Any, Any]:
    try:
        from huggingface_hub import hf_hub_download
        from onnxruntime import InferenceSession
        from tokenizers import Tokenizer, Truncation
    except ImportError as error:
        raise BayleafError("`semantic=` needs the extra: install bayleaf[semantic].") from error

    folder = Path(model)
    try:
        if folder.is_dir():
            weights = str(next(folder.glob("model.onnx"), folder / "onnx" / "model.onnx"))
            vocabulary = str(folder / "tokenizer.json")
        else:
            weights, vocabulary = (
                hf_hub_download(model, name) for name in ("onnx/model.onnx", "tokenizer.json")
            )
        tokenizer = Tokenizer.from_file(vocabulary)
        tokenizer.padding, tokenizer.truncation = None, Truncation(_TOKENS)
        session = InferenceSession(weights, providers=["CPUExecutionProvider"])
    except Exception as error:  # tokenizers raises the bare class
        choice = ", the default for ads that are not in English" if model == MULTILINGUAL_MODEL else ""
        raise BayleafError(
            f"Cannot load {model}{choice}. A model is a folder or a name on huggingface.co, with "
            f"onnx/model.onnx and tokenizer.json. {' '.join(str(error).split())[:300]}"
        ) from error
    return tokenizer.compile(), session
