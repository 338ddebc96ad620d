"""Seeded random sources, and sources that are made to be slow."""

import csv
import io
import json
import random
from contextlib import suppress

import pytest
import yaml

from bayleaf.datasets.content.reading import read_content
from bayleaf.engine.errors import BayleafError, BayleafWarning

TITLES = ["Tea", "No", "Pots: a guide", 'The "best" cup, ever', "お茶の話", "Café", "1.10"]
MARKS = [{"draft": True}, {"published": False}, {"robots": "noindex, follow"}, {"status": "private"}]


def as_markdown(site, chance):
    def front_matter(fields):
        toml = "".join(f"{key} = {json.dumps(value)}\n" for key, value in fields.items())
        forms = f"---\n{yaml.safe_dump(fields)}---", f"+++\n{toml}+++", json.dumps(fields, indent=1)
        return f"{chance.choice(forms)}\nWords".replace("\n", chance.choice(["\n", "\r\n"]))

    return {f"site{page[:-1]}.md": front_matter(fields) for page, fields in site.items()}


def as_table(site, chance):
    columns, text = ["url", "title", "draft", "published", "robots", "status"], io.StringIO()
    chance.shuffle(columns)
    writer = csv.DictWriter(text, columns, delimiter=chance.choice(",;\t"))
    writer.writeheader()
    writer.writerows({"url": page, "published": True, "status": "public"} | row for page, row in site.items())
    return {"site": text.getvalue()}


def as_json(site, chance):
    return {"site": "\n".join(json.dumps({"url": page} | fields) for page, fields in site.items())}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("form", [as_markdown, as_table, as_json])
def test_just_the_pages_without_a_mark_are_public(write, pages, form, seed):
    chance = random.Random(seed)
    marks = [{}, *chance.choices([{}, {"draft": False}, *MARKS], k=15)]
    site = {f"/p{number}/": {"title": chance.choice(TITLES)} | mark for number, mark in enumerate(marks)}
    public = {page: site[page]["title"] for page, mark in zip(site, marks, strict=True) if mark not in MARKS}
    found = pages(write(form(site, chance)) / "site")
    assert {page: each.title for page, each in found.items()} == public


def test_a_damaged_source_gives_pages_or_a_message(write):
    chance, read = random.Random(0), 0
    whole = {
        "feed": "<rss><item><title>Tea</title><link>/tea</link><pubDate>18 Mar 2025</pubDate></item></rss>",
        "map": "<urlset><url><loc>https://example.com/tea</loc><lastmod>2025-03-18</lastmod></url></urlset>",
        "table": "url,title,status\n/tea,Tea,public\n/pot,Pot,draft",
    }
    for name, text in [*whole.items()] * 30:
        at = chance.randrange(len(text))
        folder = write({name: text[:at] + chance.choice('<>&"\0[/,\n') + text[at + chance.randrange(3) :]})
        with suppress(BayleafError):
            read += len(read_content(folder / name))
    assert read


def test_a_key_of_too_many_parts_is_refused(write, pages):
    with pytest.warns(BayleafWarning, match="limit of 100 levels"):
        assert list(pages(write({"a.md": "Words", "b.md": f"+++\na{'.a' * 90_000} = 1\n+++\n"}))) == ["/a/"]


def test_indexes_nest_only_so_deep(write, pages):
    index = "<sitemapindex><sitemap><loc>https://example.com/{}</loc></sitemap></sitemapindex>"
    with pytest.raises(BayleafError, match="limit of 10 sitemap indexes"):
        pages(write({str(number): index.format(number + 1) for number in range(12)}) / "0")
