"""Where a view came from: a page of the site, a search engine, another site, or nowhere that shows."""

import re
import struct
from functools import lru_cache, partial

import numpy as np

from bayleaf.datasets.clicks.columns import Column, Hashes, Memo
from bayleaf.datasets.clicks.filter.targets import Address, address_reader, site_number, unpacked
from bayleaf.engine.kernels import Ints
from bayleaf.engine.pages.addresses import site_of
from bayleaf.engine.pages.publishing.evidence import FROM_INSIDE, FROM_OUTSIDE, FROM_SEARCH
from bayleaf.engine.pages.rule import PageRule

_SEARCH_ENGINE = re.compile(
    r"""(m\.|encrypted\.|cn\.|html\.|lite\.)?(google|bing|duckduckgo|yandex|ya|baidu|ecosia|qwant|startpage|kagi|sogou)
    (\.com?)?\.\w+ | (\w+\.)?search\..+ | com\.google\.android\.googlequicksearchbox""",
    re.VERBOSE,
)
_MAIL_SERVICE = re.compile(
    r"(^|\.)((web|g|e|fast|proton)?mail\d*|outlook|safelinks|urldefense|mimecast|slack|teams)(\.|$)|android\.gm$"
)
_RECORD = struct.Struct("=QQi")
_COLUMNS = np.dtype([("page", np.uint64), ("site", np.uint64), ("mark", np.int32)])


def origins(
    referrers: Column[bytes], sites: Hashes, own_host: str, rule: PageRule, requests: bool
) -> tuple[Hashes, Ints]:
    """The number of each referrer's page, or 0, and its mark. `sites` are the views' own, where logged."""
    read = unpacked(referrers.map(_reader(rule, requests).__getitem__), _COLUMNS)
    own = np.where(sites, sites, np.uint64(site_number(own_host)))
    inside = (read["mark"] == FROM_INSIDE) | ((read["site"] == own) & (own != 0))
    # A site may have more names than the log shows. Only the front page is on every site.
    front_page = np.uint64(address_reader(rule, requests)[b"/"].number)
    of_page = (read["page"] != 0) & (inside | ((read["page"] != front_page) & (sites == 0)))
    return (read["page"] + sites) * of_page, np.where(inside, FROM_INSIDE, read["mark"])


@lru_cache(4)
def _reader(rule: PageRule, requests: bool) -> Memo[bytes]:
    return Memo(partial(_read, address_reader(rule, requests)), 1 << 17)


def _read(addresses: Memo[Address], referrer: bytes) -> bytes:
    if referrer.startswith(b"/"):
        site, mark, path = 0, FROM_INSIDE, referrer
    else:
        host, _, path = (referrer.partition(b"://")[2] or referrer).partition(b"/")
        (site, mark), path = _origin(host), b"/" + path
    return _RECORD.pack(addresses[path].number if mark & (FROM_INSIDE | FROM_OUTSIDE) else 0, site, mark)


@lru_cache(4096)
def _origin(host: bytes) -> tuple[int, int]:
    site = site_of(host.decode(errors="replace"))
    if not site:  # an address or a name on the site's own network, or a placeholder
        return 0, FROM_INSIDE * bool(re.match(rb"localhost|[\d\[]", host))
    mark = (
        FROM_SEARCH if _SEARCH_ENGINE.fullmatch(site) else 0 if _MAIL_SERVICE.search(site) else FROM_OUTSIDE
    )
    return site_number(site), mark
