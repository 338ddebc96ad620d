"""What only a real process shows: imports, pipes, signals and the hash seed."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from bayleaf.engine import Visits, learn
from bayleaf.tui.cli.commands import application

BAYLEAF = Path(sys.executable).with_name("bayleaf")


def run(*arguments, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120} | options
    return subprocess.run([BAYLEAF, *arguments], text=True, env=os.environ | (env or {}), **options)


def command_paths(command, path=()):
    yield path
    for name, below in getattr(command, "commands", {}).items():
        yield from command_paths(below, (*path, name))


@pytest.fixture
def model(tmp_path):
    learn(Visits.from_lists([["a", "b"], ["c"]] * 3), "mwst").save(tmp_path / "site.bayleaf")
    return tmp_path / "site.bayleaf"


@pytest.mark.parametrize("path", list(command_paths(get_command(application()))), ids=" ".join)
def test_every_help_has_an_example(bayleaf, path):
    needs = [
        each
        for name in path
        for each in ([name, "ads.xml"] if name == "edit" and name != path[-1] else [name])
    ]
    assert "bayleaf " in bayleaf(*needs, "--help").out.split("Example")[1]


def test_version_and_completion(bayleaf):
    assert bayleaf("--version").out.startswith("bayleaf 0.")
    asking = {"_BAYLEAF_COMPLETE": "complete_bash", "COMP_WORDS": "bayleaf rec", "COMP_CWORD": "1"}
    assert run(env=asking).stdout.split() == ["recommend"]


def test_commands_import_only_what_they_need(model):
    def imported(*arguments):
        lines = run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.splitlines()
        return {line.rpartition("|")[2].strip() for line in lines}

    assert imported("--help") & {"typer", "numpy", "textual", "rich"} == {"typer"}
    assert imported("recommend", model, "a") & {"numba", "textual", "pyarrow", "scipy.sparse.csgraph"} == {
        "numba"
    }


def test_a_closed_pipe_is_no_error_and_a_full_disk_is_a_message(model):
    reader, writer = os.pipe()
    os.close(reader)
    closed = run("show", model, stdout=writer)
    os.close(writer)
    assert (closed.returncode, closed.stderr) == (0, "")
    if Path("/dev/full").exists():
        with Path("/dev/full").open("w") as full:
            refused = run("show", model, stdout=full)
        assert (refused.returncode, refused.stderr.count("\n"), "No space" in refused.stderr) == (1, 1, True)


def test_a_write_that_fails_midway_leaves_the_old_model(model, samples):
    before = model.read_bytes()
    outcome = run(
        "train",
        samples / "clicks" / "events.csv",
        "-o",
        model,
        "--learner",
        "mwst",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (outcome.returncode, "Traceback" in outcome.stderr) == (1, False)
    assert [path.read_bytes() for path in model.parent.iterdir()] == [before]


def test_the_hash_seed_changes_no_byte(samples, tmp_path):
    for seed in "12":
        run(
            "train",
            samples / "clicks" / "caddy.log",
            "-o",
            tmp_path / seed,
            env={"PYTHONHASHSEED": seed},
            check=True,
        )
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()
