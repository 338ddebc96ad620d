"""The settings file that the app and the commands use where none is named."""

from pathlib import Path

SETTINGS_FILE = "bayleaf-settings.toml"


def settings_or_usual(named: Path | None) -> Path | None:
    """The app saves rules there. If commands passed it by, the next export would bring blocked links back."""
    return named or (Path(SETTINGS_FILE) if Path(SETTINGS_FILE).is_file() else None)
