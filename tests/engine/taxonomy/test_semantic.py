"""A made-up vocabulary and a table of vectors stand in for a model, so nothing is downloaded."""

from types import SimpleNamespace

import numpy as np
import pytest

from bayleaf.engine.errors import BayleafError, BayleafWarning
from bayleaf.engine.language.defaults import DEFAULT_SEMANTIC_MODEL, MULTILINGUAL_MODEL
from bayleaf.engine.language.embeddings import embed, model_for
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.taxonomy import build_taxonomy

onnxruntime = pytest.importorskip("onnxruntime")
tokenizers = pytest.importorskip("tokenizers")

DRINKS, SHOES = ["espresso", "latte", "mocha"], ["trainers", "boots", "sandals"]
VECTORS = np.array([[9, 9], *[[1, 0]] * 3, *[[0, 1]] * 3], np.float32)


@pytest.fixture
def model(tmp_path, monkeypatch):
    vocabulary = {word: number for number, word in enumerate(["[UNK]", *DRINKS, *SHOES])}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    session = SimpleNamespace(
        get_inputs=lambda: [SimpleNamespace(name="input_ids")],
        run=lambda _, feed: [VECTORS[feed["input_ids"]]],
    )
    monkeypatch.setattr(onnxruntime, "InferenceSession", lambda *_, **__: session)
    return str(tmp_path)


def test_embeddings_are_means_without_padding_and_zero_for_unreadable_text(model):
    found = embed(["latte", "latte boots boots boots", "温泉"], model, Progress())
    assert found.tolist() == [[1, 0], [0.25, 0.75], [0, 0]]


def test_meaning_groups_ads_that_share_no_word(model):
    taxonomy = build_taxonomy([Ad(word, word) for word in DRINKS + SHOES], semantic=model)
    assert sorted(sorted(ad.id for ad in child.all_ads()) for child in taxonomy.root.children) == [
        sorted(SHOES),
        sorted(DRINKS),
    ]


def test_an_english_model_is_never_used_on_japanese_ads(model):
    assert model_for(DEFAULT_SEMANTIC_MODEL, ("ja",)) == MULTILINGUAL_MODEL
    with pytest.raises(BayleafError, match="cannot read these ads' language"):
        build_taxonomy([Ad("1", "温泉旅館"), Ad("2", "転職の求人")], semantic=model)


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(BayleafError, match=r"Cannot load .* tokenizer\.json"):
        build_taxonomy([Ad("1", "Tea")], semantic=str(tmp_path))


def test_the_model_that_built_a_taxonomy_matches_too(model):
    taxonomy = build_taxonomy([Ad(word, word) for word in ("espresso", "boots")], semantic=model)
    assert not taxonomy.matcher._inventory.sense.meanings.reader.is_static
    assert [(each.ad.id, each.meaning) for each in taxonomy.match("latte").ads] == [("espresso", ("latte",))]


def test_matching_goes_on_without_a_model_that_is_missing(small, tmp_path):
    small.semantic = str(tmp_path)
    with pytest.warns(BayleafWarning, match="without the embedding model"):
        assert small.match("Espresso").ads


def test_weights_beside_the_model_are_downloaded_and_its_variants_are_not(model, monkeypatch):
    hub = pytest.importorskip("huggingface_hub")
    wanted = ["tokenizer.json", "onnx/model.onnx", "onnx/model.onnx_data", "onnx/Constant_7_attr__value"]
    others = ["model.safetensors", "onnx/model_q4.onnx", "onnx/model_fp16.onnx_data"]
    downloaded = []

    def download(name, **patterns):
        downloaded.extend(hub.utils.filter_repo_objects(wanted + others, **patterns))

    def find(name, file, local_files_only):
        return f"{model}/{downloaded[downloaded.index(file)]}"

    monkeypatch.setattr(hub, "snapshot_download", download)
    monkeypatch.setattr(hub, "hf_hub_download", find)
    assert embed(["latte"], "maker/model", Progress()).tolist() == [[1, 0]]
    assert downloaded == wanted
