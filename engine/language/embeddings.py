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
# The weights may lie in other files beside model.onnx, under any name. Its variants are left out.
_FILES, _VARIANTS = ["tokenizer.json", "onnx/*"], ["onnx/*[-_]*.onnx*"]
_JAPANESE_PROBE = "温泉旅館の宿泊予約"  # English vocabularies have the kana, but few kanji


def model_for(wanted: str, languages: Sequence[str]) -> str:
    """The default model reads only English, so it gives way to a multilingual one for other languages."""
    return MULTILINGUAL_MODEL if wanted == DEFAULT_SEMANTIC_MODEL and languages[0] != "en" else wanted


def embed(texts: Sequence[str], model: str, progress: Progress) -> Floats:
    """The vectors of ads, most of which the model must be able to read."""
    progress.step("Loading the model")
    vectors = Embedder(model, download=True)(texts, progress)
    readable = dict(zip(texts, map(np.any, vectors), strict=True))
    if np.count_nonzero(list(readable.values())) <= len(readable) / 2:
        raise BayleafError(
            f"{model} cannot read these ads' language. Use a model such as {MULTILINGUAL_MODEL}."
        )
    return vectors


class Embedder:
    def __init__(self, model: str, download: bool = False) -> None:
        """Without `download`, a model from huggingface.co must be on this machine already."""
        self._model = model
        try:
            self._tokenizer, self._session = _load(model, False)
        except BayleafError:
            if not download:
                raise
            self._tokenizer, self._session = _load(model, True)
        number = self._tokenizer.token_to_id
        self._unknown = number("<unk>" if number("[UNK]") is None else "[UNK]")
        probe = self._tokenizer.encode(_JAPANESE_PROBE).ids
        self._knows_japanese = self._unknown not in probe
        self._nothing = np.zeros_like(self._run([probe])[0])

    def __call__(self, texts: Sequence[str], progress: Progress | None = None) -> Floats:
        """The mean of each text's token vectors, or zeros for a text that the model cannot read."""
        encode = self._tokenizer.encode
        tokens = {text: encode(xml_text(text[: 10 * _TOKENS])).ids for text in dict.fromkeys(texts)}
        readable = [
            text
            for text, ids in tokens.items()
            if ids.count(self._unknown) < _UNKNOWN * len(ids)
            and (self._knows_japanese or not JAPANESE.search(text))
        ]
        readable.sort(key=lambda text: len(tokens[text]))  # so that batches need little padding
        means: dict[str, Floats] = {}
        for start in range(0, len(readable), _BATCH):
            (progress or Progress()).step("Embedding ads", start, len(readable))
            batch = readable[start : start + _BATCH]
            means.update(zip(batch, self._run([tokens[text] for text in batch]), strict=True))
        return np.array([means.get(text, self._nothing) for text in texts]).reshape(-1, len(self._nothing))

    def _run(self, batch: list[list[int]]) -> Floats:
        sizes = np.array([len(ids) for ids in batch])
        mask = (np.arange(sizes.max()) < sizes[:, None]).astype(np.int64)
        ids = np.zeros_like(mask)
        ids[mask > 0] = np.concatenate(batch)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(mask)}
        try:
            feed = {wanted.name: inputs[wanted.name] for wanted in self._session.get_inputs()}
            states = self._session.run(None, feed)[0]
            return np.asarray(np.einsum("btd,bt->bd", states, mask / sizes[:, None]), np.float32)
        except Exception as error:  # onnxruntime's errors share no other base class
            raise BayleafError(f"{self._model} is not a sentence-embedding model: {error}") from error


def _load(model: str, download: bool) -> tuple[Any, Any]:
    from tokenizers import Tokenizer, Truncation

    try:
        from huggingface_hub import hf_hub_download, snapshot_download
        from onnxruntime import InferenceSession
    except ImportError as error:
        raise BayleafError("`semantic=` needs the extra: install bayleaf[semantic].") from error

    folder = Path(model)
    try:
        if not folder.is_dir():
            if download:
                snapshot_download(model, allow_patterns=_FILES, ignore_patterns=_VARIANTS)
            folder = Path(hf_hub_download(model, "tokenizer.json", local_files_only=True)).parent
        weights = next(folder.glob("model.onnx"), folder / "onnx" / "model.onnx")
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(_TOKENS)
        session = InferenceSession(str(weights), providers=["CPUExecutionProvider"])
    except Exception as error:  # tokenizers raises the bare class
        choice = ", the default for ads that are not in English" if model == MULTILINGUAL_MODEL else ""
        raise BayleafError(
            f"Cannot load {model}{choice}. A model is a folder or a name on huggingface.co, with "
            f"onnx/model.onnx and tokenizer.json. {' '.join(str(error).split())[:300]}"
        ) from error
    return tokenizer.compile(), session
