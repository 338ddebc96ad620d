import pytest

from bayleaf.datasets import read_visits
from bayleaf.engine.errors import BayleafWarning
from bayleaf.engine.pages.content import PageContent


def html(title, head="", body="<p>Words</p>"):
    return f"<!doctype html><html><head><title>{title} | The Shop</title>{head}</head><body>{body}"


def post(*lines):
    return "\n".join(["---", *lines, "---", "Words"])


def test_a_built_site(write, pages):
    head = (
        '<meta property="og:image" content="tea.jpg"><link rel="canonical" href="https://example.com/tea/">'
        '<script type="application/ld+json">{"datePublished": "2025-03-18T09:00:00+09:00"}</script>'
    )
    folder = write(
        {
            "index.html": html("Home"),
            "tea/index.html": html("Tea", head, "<nav>Menu</nav><h1>Tea</h1><p>Fine</p>"),
            "tea/print.html": html("Print", '<link rel="canonical" href="./">'),
            "old/index.html": '<meta http-equiv="refresh" content="0; url=https://example.com/tea/">',
            "お茶.html": html("お茶", '<link rel="canonical" href="https://example.com/">'),
            "thanks.html": html("Thanks", '<META NAME="Robots" CONTENT="noindex, follow">'),
            "404.html": html("Not found"),
            "node_modules/x/index.html": html("Package"),
            "contact.php": "<?php echo 1;",
            "CNAME": "example.com",
            "README.md": "# How to build",
        }
    )
    found = pages(folder)
    assert {page: each.title for page, each in found.items()} == {
        "/": "Home",
        "/tea/": "Tea",
        "/お茶.html": "お茶",
    }
    assert found["/tea/"] == PageContent("Tea", ("Tea",), "Tea Fine", "/tea/tea.jpg", "2025-03-18")


def test_a_folder_that_is_served_below_the_top(write):
    link = '<link rel="canonical" href="https://example.com/blog/{}">'.format
    files = {
        "index.html": html("Blog", link("")),
        "a.html": html("A", link("a")),
        "node.js/index.html": html("B"),
    }
    folder = write(files | {"visits.txt": "/ /blog/a"})
    visits = read_visits(folder / "visits.txt", content=folder)
    assert (list(visits), visits.public) == ([["/", "/blog/a"]], {"/blog/", "/blog/a", "/blog/node.js/"})


def test_hugo(write, pages):
    folder = write(
        {
            "hugo.toml": "baseURL = 'https://example.com/site/'\n[permalinks]\n"
            "posts = '/:year/:month/:slug/'\n[languages.en]\n[languages.ja]",
            "archetypes/default.md": post("title: '{{ .Name }}'"),
            "public/stale/index.html": html("Stale"),
            "content/_index.md": post("title: Home"),
            "content/posts/_index.md": post("title: Posts"),
            "content/posts/a.md": '+++\r\ntitle = "It\'s Green Tea!"\r\ndate = 2025-03-18T23:30:00-05:00\r\n'
            "tags = ['green']\r\nimages = ['/tea.jpg']\r\n+++\r\n"
            "## Leaves\r\n{{< figure src=x >}}*Fine* [buds](/b)",
            "content/posts/b.md": '{\n"title": "B", "date": "2024-01-02", "slug": "pots"\n}\nWords',
            "content/posts/c.md": post("title: C", "url: /own.html", "permalink: /ignored"),
            "content/Docs/My Page/index.md": post("title: No", "cover:", "  image: c.png"),
            "content/Docs/My Page/part.md": post("title: Part"),
            "content/about.ja.md": post("title: 概要"),
            "content/draft.md": post("draft: true"),
            "content/later.md": post("date: 2999-01-01"),
            "content/over.md": post("expiryDate: 2020-01-01"),
            "content/part.md": post("build:", "  render: never"),
            "content/secret/_index.md": post("draft: true", "cascade:", "  draft: true"),
            "content/secret/plan.md": post("title: Plan"),
        }
    )
    found = pages(folder)
    assert sorted(page.removeprefix("/site") for page in found) == [
        *(
            "/",
            "/2024/01/pots/",
            "/2025/03/its-green-tea/",
            "/docs/my-page/",
            "/ja/about/",
            "/own.html",
            "/posts/",
        )
    ]
    assert found["/site/2025/03/its-green-tea/"] == PageContent(
        "It's Green Tea!", ("green", "Leaves"), "Leaves Fine buds", "/tea.jpg", "2025-03-18"
    )
    assert (found["/site/docs/my-page/"].title, found["/site/docs/my-page/"].image) == (
        "No",
        "/site/docs/my-page/c.png",
    )
    assert pages(folder / "content") == found
    assert pages(folder / "content" / "posts").items() < found.items()


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("", ["/about.html", "/guides/brew.html", "/own/", "/tea/green/2025/03/18/Sencha.html"]),
        ("permalink: pretty", ["/about/", "/guides/brew/", "/own/", "/tea/green/2025/03/18/Sencha/"]),
        ("permalink: /:short_year/:slug", ["/25/sencha", "/about", "/guides/brew", "/own/"]),
    ],
)
def test_jekyll(write, pages, style, expected):
    folder = write(
        {
            "_config.yml": f"{style}\nexclude: [notes]\ncollections:\n  guides: {{output: true}}\n  staff:",
            "_posts/2025-03-18-Sencha.markdown": post("categories: Tea green"),
            "_posts/2025-03-19-own.md": post("permalink: /own/"),
            "_posts/2025-03-20-no.md": post("published: false"),
            "about.html": post("title: About"),
            "_guides/brew.md": post(),
            **dict.fromkeys(("_drafts/a.md", "_staff/a.md", "notes/a.md", "_layouts/a.html"), post()),
            "plain.md": "No front matter",
            "_site/about.html": html("Built"),
        }
    )
    assert sorted(pages(folder)) == expected
    assert list(pages(folder / "_site")) == ["/about.html"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"config.toml": "base_url = 'https://x.example'", "content/b/2025-03-18-My Tea.md": post()},
            "/b/my-tea/",
        ),
        (
            {"_config.yml": "root: /", "source/_posts/tea.md": post("date: 2025-03-18 10:00:00")},
            "/2025/03/18/tea/",
        ),
        ({"mkdocs.yml": "x: !!python/name:a.b", "docs/Tea.md": "# Tea"}, "/Tea/"),
        ({"tea.md": post("permalink: /drinks/tea/index.html"), "README.md": "# Notes"}, "/drinks/tea/"),
        ({"mkdocs.yml": "use_directory_urls: false", "docs/a/b.md": "# B"}, "/a/b.html"),
    ],
    ids=["Zola", "Hexo", "MkDocs", "unknown", "MkDocs with files"],
)
def test_other_generators(write, pages, files, expected):
    assert list(pages(write(files))) == [expected]


# Each file with the address that it is served at. An empty one is not served, or not public.
SITES = {
    "Hugo": [
        (
            "hugo.toml",
            "ignoreFiles = ['content/notes/.*']\n[[cascade]]\ndraft = true\ntarget.path = '/internal/**'",
            "",
        ),
        ("content/notes/a.md", post(), ""),
        ("content/internal/a.md", post(), ""),
        ("content/team/_index.md", "+++\n[[cascade]]\ndraft = true\n+++\n", ""),
        ("content/team/a.md", post(), ""),
        ("content/team/open.md", post("draft: false"), "/team/open/"),
        ("content/later.md", post("date: 2020-01-01", "pubdate: 2999-01-01"), ""),
        ("content/changelog.md", "# Changes", "/changelog/"),
    ],
    "Hexo": [
        ("_config.yml", 'permalink: ":category/:title/"', ""),
        ("source/_posts/Black Tea.md", post("categories: [Tea Notes, Black]"), "/Tea-Notes/Black/Black Tea/"),
        ("source/_posts/old/2024-01-02-a.md", post("slug: other"), "/uncategorized/old/2024-01-02-a/"),
        ("source/_drafts/a.md", post(), ""),
        ("source/about/index.md", post(), "/about/"),
        ("source/terms.md", post(), "/terms.html"),
    ],
    "Eleventy": [
        (".eleventy.js", "module.exports = {\n// dir: {input: 'old'},\ndir: { input: 'src' } }", ""),
        (".eleventyignore", "# Not yet\nsrc/ideas", ""),
        ("src/ideas/a.md", post(), ""),
        ("src/posts/2024-03-01-Tea.md", post("slug: other"), "/posts/2024-03-01-Tea/"),
        ("src/posts/pots/pots.md", post(), "/posts/pots/"),
        ("src/notes/notes.json", '{"permalink": "/n/{{ page.fileSlug }}/"}', ""),
        ("src/notes/2024-01-02-a.md", post(), "/n/a/"),
        ("src/t/t.11tydata.js", 'export default {permalink: "/b/{{ title | slugify }}/index.html"}', ""),
        ("src/t/a.md", post("title: Hello, big World"), "/b/hello-big-world/"),
        ("src/wip/wip.11tydata.json", '{"draft": true}', ""),
        ("src/wip/deep/a.md", post(), ""),
    ],
    "MkDocs": [
        (
            "mkdocs.yml",
            "site_url: https://example.com/manual/\nplugins: [search, blog]\n"
            "exclude_docs: |\n  /internal/\n  *.tmp.md\ndraft_docs: wip/",
            "",
        ),
        ("docs/README.md", "# Home", "/manual/"),
        ("docs/changelog.md", "# Changes", "/manual/changelog/"),
        ("docs/guide/Brew.md", post("slug: other"), "/manual/guide/Brew/"),
        (
            "docs/blog/posts/a.md",
            "---\ndate: {created: 2024-03-01}\n---\n# New tea!",
            "/manual/blog/2024/03/01/new-tea/",
        ),
        *((f"docs/{name}.md", "# No", "") for name in ("internal/a", "a.tmp", "guide/wip/a")),
    ],
    "Docusaurus": [
        ("docusaurus.config.ts", "{baseUrl: '/t/', presets: [{docs: {routeBasePath: 'guide'}}]}", ""),
        ("docs/01-basics/02-brew.mdx", "# Brew", "/t/guide/basics/brew"),
        ("docs/api/api.md", "# API", "/t/guide/api"),
        ("docs/api/a.md", post("id: why"), "/t/guide/api/why"),
        ("docs/api/b.md", post("slug: /top"), "/t/guide/top"),
        ("docs/api/c.md", post("unlisted: true"), ""),
        ("blog/2021-08-26-welcome/index.md", post(), "/t/blog/2021/08/26/welcome"),
        ("blog/news/2024-02-01-deep.md", post(), "/t/blog/2024/02/01/news/deep"),
        ("blog/2019-05-28-a.md", post("slug: first"), "/t/blog/first"),
        ("src/pages/about.md", "# About", "/t/about"),
        *((name, "Words", "") for name in ("docs/_part.mdx", "src/components/a.md", "build/index.html")),
    ],
    "Astro": [
        ("astro.config.mjs", "export default defineConfig({site: 'https://example.com', base: '/s'})", ""),
        ("src/pages/About.md", post(), "/s/About/"),
        ("src/content/blog/My Post.md", post("pubDate: 'Jul 08 2022'"), "/s/blog/my-post/"),
        ("src/content/blog/2024/a.md", post("slug: own"), "/s/blog/own/"),
        ("src/content/docs/guides/a.mdx", post(), "/s/guides/a/"),
        ("src/content/blog/b.md", post("draft: true"), ""),
    ],
}


@pytest.mark.parametrize("generator", SITES)
def test_files_get_the_addresses_that_their_generator_gives(write, pages, generator):
    folder = write({name: text for name, text, _ in SITES[generator]})
    assert set(pages(folder)) == {address for *_, address in SITES[generator]} - {""}


@pytest.mark.parametrize(
    ("naming", "file"),
    [
        (":year-:month-:day-:title.md", "2024-01-02-tea.md"),
        (":year/:month/:day/:title.md", "2024/01/02/tea.md"),
        (":year/:i_month-:title.md", "2024/1-tea.md"),
        (":year/:title.md", "2024/tea.md"),
        (":year/:title.md", "tea.md"),
    ],
)
def test_the_date_that_hexo_files_a_post_under_is_not_its_title(write, pages, naming, file):
    files = {"_config.yml": f'new_post_name: "{naming}"', f"source/_posts/{file}": post("date: 2024-01-02")}
    assert set(pages(write(files))) == {"/2024/01/02/tea/"}


def test_a_folder_named_content_far_above_says_nothing(write, pages):
    assert list(pages(write({"content/sites/blog/Tea.md": post()}) / "content/sites/blog")) == ["/Tea/"]


@pytest.mark.parametrize(
    "fields", ["a:\n" + "- " * 90_000, "a: &a [x]\nb: [" + "*a, " * 5_000 + "]"], ids=len
)
def test_front_matter_past_the_limits_is_left_out(write, pages, fields):
    with pytest.warns(BayleafWarning, match="limit of 100 levels or aliases"):
        assert list(pages(write({"a.md": post(), "b.md": post(fields)}))) == ["/a/"]


def test_links_that_loop_are_not_followed(write, pages):
    folder = write({"a.md": post()})
    (folder / "again").symlink_to(folder)
    (folder / "self.md").symlink_to(folder / "self.md")
    assert list(pages(folder)) == ["/a/"]


def test_visits_place_files_and_old_addresses_count_for_them(write):
    files = {"tea": post("aliases: [/old]"), "pots": post(), "new": post(), "plan": post("draft: yes")}
    folder = write({f"posts/{name}.md": text for name, text in files.items()})
    write({"visits.txt": "/blog/tea /blog/pots\n/old /blog/plan\n"})
    visits = read_visits(folder / "visits.txt", content=folder / "posts")
    assert list(visits) == [["/blog/tea", "/blog/pots"], ["/blog/tea"]]
    assert visits.public == {"/blog/tea", "/blog/pots", "/blog/new"}
    assert visits.rule.normalise("https://example.com/old") == "/blog/tea"


def test_a_file_with_broken_front_matter_may_be_a_draft(write, pages):
    folder = write(
        {"a.md": post(), "b.md": post("title: a: b", "draft: true"), "c.md": "---\ndraft: true\nWords"}
    )
    with pytest.warns(BayleafWarning, match="2 files whose front matter is broken, such as b.md"):
        assert list(pages(folder)) == ["/a/"]


def test_views_of_a_short_link_count_for_its_page(write, tmp_path):
    links = {"tea": "/?p=7", "pot": "/node/2", "cup": "https://wp.me/x1", "jug": "/node/9", "mug": "/node/9"}
    heads = {
        name: f'<link rel="canonical" href="https://example.com/{name}"><link rel="shortlink" href="{link}">'
        for name, link in links.items()
    }
    folder = write({f"{name}.html": html(name, head) for name, head in heads.items()})
    (tmp_path / "visits.txt").write_text("/?p=7 /node/2 /node/9 /x1\n/tea /\n")
    visits = read_visits(tmp_path / "visits.txt", content=[folder])
    assert list(visits) == [["/tea", "/pot", "/node/9", "/x1"], ["/tea", "/"]]
    assert not visits.rule.host
