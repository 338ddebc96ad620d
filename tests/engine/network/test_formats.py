import json
import shutil
import subprocess
from urllib.parse import unquote

import numpy as np
import pytest

from bayleaf.engine.network.export import bif_names, to_bif, to_dot
from bayleaf.engine.text import printable
from tests.engine.network.oracles import random_network

KEPT = ["home", "a-b.c_d", "vegetable", "page-11", "probability_x", "e5"]
PAGES = [
    *KEPT,
    *["11", "Home", "/Teas", "/teas", "table", "default.aspx", "/vegetable-1", "/お茶", "//host/a/*b*/"],
    *[
        'a "b"; c = {d}\n',
        "back\\",
        "back\\\\",
        "\\N &amp; <b>",
        "%41",
        "\x00\x1b",
        "\x01\x1b",
        "a -> b",
        "node",
    ],
]


@pytest.fixture(scope="module")
def network():
    return random_network(len(PAGES), np.random.default_rng(0), most=3)


def test_valid_names_are_kept_and_the_rest_are_escaped():
    names = bif_names(PAGES)
    assert names[: len(KEPT)] == KEPT
    assert len({name.lower() for name in names}) == len(PAGES)
    assert bif_names(["/teas/green-tea", "7", "\udcff"]) == [
        "page-_2Fteas_2Fgreen-tea",
        "page-7",
        "page-_ED_B3_BF",
    ]


def test_pyagrum_finds_the_same_posteriors(network, tmp_path):
    gum, names = pytest.importorskip("pyagrum"), bif_names(PAGES)
    (tmp_path / "site.bif").write_text(to_bif(network, PAGES))
    peer = gum.LazyPropagation(gum.loadBN(str(tmp_path / "site.bif")))
    peer.setEvidence({names[2]: "yes", names[9]: "yes"})
    assert [peer.posterior(name)[1] for name in names] == pytest.approx(network.posteriors([2, 9]), abs=1e-5)


def test_pgmpy_finds_the_same_posteriors_and_the_pages_names(network):
    reader = pytest.importorskip("pgmpy.readwrite").BIFReader
    model, names = (
        reader(string=to_bif(network, PAGES), include_properties=True).get_model(),
        bif_names(PAGES),
    )
    assert [unquote(model.nodes[name].get("page", name)) for name in names] == PAGES
    peer = pytest.importorskip("pgmpy.inference").VariableElimination(model)
    found = [peer.query([name], {names[0]: "yes"}, show_progress=False).values[1] for name in names[1:]]
    assert found == pytest.approx(network.posteriors([0])[1:], abs=1e-10)


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_every_name_as_text(network):
    dot = to_dot(network, PAGES, {"home": 'Tea & "cake"'})
    drawn = json.loads(subprocess.check_output(["dot", "-Tjson"], input=dot.encode()))
    labels = [[step["text"] for step in node["_ldraw_"] if "text" in step] for node in drawn["objects"]]
    assert labels == [["home", 'Tea & "cake"'], *([printable(page)] for page in PAGES[1:])]
    assert sorted([edge["tail"], edge["head"]] for edge in drawn["edges"]) == sorted(network.arcs.tolist())
