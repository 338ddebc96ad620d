"""What the app remembers between runs: the theme and recent files. Losing it does no harm."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from platformdirs import user_state_path

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import replacing

MAX_RECENT = 12


def state_file(name: str) -> Path:
    """A path in the user's own folder for bayleaf's state, which this creates."""
    folder = user_state_path("bayleaf")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / name


@dataclass
class Memory:
    theme: str = ""
    recent: list[list[str]] = field(default_factory=list)  # files that were opened together, newest first

    @classmethod
    def load(cls) -> Self:
        try:
            stored = json.loads(state_file("app.json").read_bytes())
            return cls(str(stored["theme"]), [list(map(str, group)) for group in stored["recent"] if group])
        except (OSError, ValueError, KeyError, TypeError):
            return cls()

    def save(self) -> None:
        with suppress(OSError, BayleafError), replacing(state_file("app.json")) as file:
            file.write(json.dumps(asdict(self)).encode())

    def remember(self, paths: Sequence[Path]) -> None:
        group = [str(path.absolute()) for path in paths]
        self.recent = [group, *(other for other in self.recent if other != group)][:MAX_RECENT]
        self.save()

    def add_to_latest(self, path: Path) -> None:
        """So that a new settings file is opened again with the files that it was made for."""
        latest = map(Path, self.recent.pop(0) if self.recent else ())
        self.remember([*(each for each in latest if each.suffix != ".toml"), path])
