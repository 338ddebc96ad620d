"""Only real, public pages are published, and none of them is lost."""

import json

import pytest

from bayleaf.datasets.clicks.reading import read_clicks
from bayleaf.engine import Rules
from tests.datasets.clicks.sites import Site


def faults(site, reading):
    """What the site's owner would complain of."""
    visits, facts = reading.visits, reading.facts(Rules())
    modelled = set(visits.most_viewed(min_visitors=3).pages)
    real = {page for page, readers in site.readers.items() if len(readers) >= 3} - site.gone
    shown = json.dumps([facts, visits.rule.to_json(), list(visits.pages)])
    together = sum(set(site.false_pair) <= set(visit) for visit in visits) if site.false_pair else 0
    found = {
        "lost": real - (modelled - visits.gone),
        "junk": modelled - set(site.pages) - site.may_stay,
        "not withdrawn": site.gone & modelled - visits.gone,
        "secrets": {secret for secret in site.secrets if secret in shown},
        "a program's pair": together >= site.people // 5,
        "lines unaccounted for": facts["lines"] - facts["page_views"] - sum(facts["dropped"].values()),
    }
    return {fault: details for fault, details in found.items() if details}


@pytest.mark.parametrize("seed", range(35))  # each kind of site in each format
def test_generated_sites(seed, tmp_path):
    site = Site(seed)
    assert faults(site, read_clicks(site.write(tmp_path / "clicks"))) == {}
