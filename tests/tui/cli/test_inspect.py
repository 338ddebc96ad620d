import json


def test_json_accounts_for_every_line(bayleaf, samples):
    facts = bayleaf("inspect", samples / "clicks" / "rotated", "--json").json
    expected = json.loads((samples / "clicks" / "expected.json").read_text(encoding="utf-8"))
    assert {key: facts[key] for key in expected} == expected
    assert facts["page_views"] + sum(facts["dropped"].values()) == facts["lines"] == 100
    assert facts["period"] == ["2025-03-18T07:02:52+00:00", "2025-03-18T20:46:46+00:00"]
    assert sum(facts["visit_lengths"].values()) == facts["visits"] == 8


def test_the_report_shows_reasons_and_what_is_never_recommended(bayleaf, samples, tmp_path):
    settings = tmp_path / "site.toml"
    settings.write_text("[pages]\nexclude = ['/teaware/*']\n[recommend]\nblock = ['/shipping']")
    outcome = bayleaf("inspect", samples / "clicks" / "caddy.log", "--settings", settings)
    assert (outcome.status, outcome.err) == (0, "")
    for text in (
        "JSON lines",
        "Googlebot",
        "301 /teapots",
        "excluded pages",
        "(see --settings): /shipping",
    ):
        assert text in outcome.out
    assert "192.0.2" not in outcome.out


def test_default_blocks_are_listed(bayleaf, tmp_path):
    (tmp_path / "visits.txt").write_text("/teas /cart /login\n")
    assert bayleaf("inspect", tmp_path / "visits.txt", "--json").json["blocked"] == ["/cart", "/login"]


def test_exit_statuses(bayleaf, samples):
    for refused in (samples / "clicks" / "refuse").iterdir():
        outcome = bayleaf("inspect", refused)
        assert (outcome.status, outcome.out) == (1, "")
    for option in ("--since", "--encoding", "--site", "--log-format"):
        assert bayleaf("inspect", samples / "clicks" / "apache-common.log", option, "no such").status == 2


def test_the_report_shows_what_each_rule_removed_and_no_secret(bayleaf, samples):
    shown = bayleaf("inspect", samples / "publishing" / "access.log.gz").out
    for text in (
        "background calls",
        "/widgets/opening-hours",
        "/internal/...",
        "Top agents",
        "Firefox/136.0",
    ):
        assert text in shown
    secrets = json.loads((samples / "publishing" / "expected.json").read_text())["not_in_model"]
    facts = bayleaf("inspect", samples / "publishing" / "access.log.gz", "--json").out
    assert [secret for secret in secrets if secret in shown + facts] == []
