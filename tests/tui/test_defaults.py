import os
from unittest.mock import Mock

from bayleaf.tui.defaults import settings_or_usual


def test_a_folder_that_may_not_be_read_has_no_settings(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", Mock(side_effect=PermissionError(13, "Permission denied")))
        found = settings_or_usual(None)
    assert found is None
