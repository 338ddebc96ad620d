"""The settings file that the app and the commands use where none is named."""

import os
from pathlib import Path

SETTINGS_FILE = "bayleaf-settings.toml"


def settings_or_usual(named: Path | None) -> Path | None:
    """The app saves rules there. If commands passed it by, the next export would bring blocked links back."""
    # Path.is_file raises in a folder that may not be read, as under `sudo -u` in root's home.
    return named or (Path(SETTINGS_FILE) if os.path.isfile(SETTINGS_FILE) else None)  # noqa: PTH113
