import pytest

from bayleaf.datasets.content.reading import read_content
from bayleaf.engine.content import with_content


@pytest.fixture
def write(tmp_path):
    """Writes files by their paths, and gives their folder."""

    def written(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path

    return written


@pytest.fixture
def pages():
    """What a model would publish from these sources."""
    return lambda *sources: with_content(None, read_content(sources)).content
