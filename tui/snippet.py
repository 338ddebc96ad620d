"""The lines that put an exported box into a page."""

from pathlib import Path


def box_snippet(folder: Path, with_ads: bool) -> list[str]:
    ads = ['<div data-bayleaf="ads"></div>'] if with_ads else []
    script = f'<script src="/{folder.resolve().name}/box.js" async></script>'
    return ["<div data-bayleaf></div>", *ads, script]
