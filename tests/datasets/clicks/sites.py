"""Invents sites and their traffic: readers of real pages, and everything that must not be published.

A seed chooses the names, the size, the readers' habits and what the log records. Junk gets made-up names
wherever the log can show what it is, and one of the usual names where it cannot.
"""

import base64
import json
import time
import uuid
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from bayleaf.engine import Rules

START, DAY = 1_743_465_600, 86_400  # 1 April 2025
KINDS = ("shop", "blog", "script", "ids", "members")
SEARCH = [
    "https://www.google.com/",
    "https://www.google.co.jp/",
    "https://www.bing.com/",
    "https://duckduckgo.com/",
]
ELSEWHERE = ["https://t.co/x", "https://news.example.net/item?id=7", "https://l.facebook.com/"]
ENGINES = [
    "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
    "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)",
]
SYSTEMS = [
    "Windows NT 10.0; Win64; x64",
    "Macintosh; Intel Mac OS X 10_15_7",
    "Linux; Android 14",
    "X11; Linux",
]
LOOKALIKES = [
    "/{section}/reset-your-router",
    "/{section}/thank-you-cards",
    "/{section}/search-tips",
    "/{section}/order-of-the-planets",
    "/{section}/accounting-basics",
    "/{section}/union-select-explained",
    "/{section}/{word}-{hex12}",
    "/{word}/{uuid}",
    "/?p={number}",
    "/index.php?id={number}&page=2",
    "/dp/B0{upper8}",
    "/@{word}/{word}-notes",
]
ACCOUNTS = [
    "/my-account/orders",
    "/account",
    "/customer/account/edit",
    "/mein-konto",
    "/mypage/history",
    "/orders",
]
CONFIRMATIONS = [
    "/thank-you",
    "/contact/thanks",
    "/danke",
    "/merci",
    "/order-confirmation",
    "/newsletter/confirmed",
]
PROBES = ["/.env", "/.git/HEAD", "/phpmyadmin/", "/?id=1%27%20OR%201=1--", "/vendor/phpunit/eval-stdin.php"]


class Request(NamedTuple):
    time: int
    address: str
    agent: str
    target: str
    status: int = 200
    size: int = 0
    referrer: str = ""
    user: str = ""
    method: str = "GET"
    shown: bool = False  # in a browser's window, so that analytics would count it


class Client(NamedTuple):
    address: str
    agent: str
    user: str = ""


def _stamp(request, layout):
    return time.strftime(layout, time.gmtime(request.time))


def _common(r, host):
    stamp = _stamp(r, "%d/{}/%Y:%H:%M:%S +0000").format(("Apr", "May")[time.gmtime(r.time).tm_mon - 4])
    return f'{r.address} - {r.user or "-"} [{stamp}] "{r.method} {r.target} HTTP/1.1" {r.status} {r.size}'


def _combined(r, host):
    return f'{_common(r, host)} "{r.referrer or "-"}" "{r.agent}"'


def _json(r, host):
    names = """remote_addr http_user_agent request_uri status body_bytes_sent http_referer remote_user
        request_method"""
    fields = dict(zip(names.split(), r[1:], strict=False))
    return json.dumps({"time_iso8601": _stamp(r, "%FT%T+00:00"), "host": host, **fields})


def _w3c(r, host):
    path, _, query = r.target.partition("?")
    cells = [r.address, r.user, r.method, path, query, r.status, r.agent.replace(" ", "+"), r.referrer]
    return " ".join([_stamp(r, "%F %T"), *(str(cell or "-") for cell in cells)])


def _balancer(r, host):
    return (
        f"h2 {_stamp(r, '%FT%T')}.000000Z app/site/00aa {r.address}:{1024 + r.time % 60_000} 10.0.1.20:80 "
        f"0.000 0.064 0.000 {r.status} {r.status} 358 {r.size} "
        f'"{r.method} https://{host}:443{r.target} HTTP/2.0" '
        f'"{r.agent}" TLS_AES_128_GCM_SHA256 TLSv1.3 arn:aws:elasticloadbalancing:eu-central-1:0:site'
    )


def _event(r, host):
    visitor = uuid.uuid5(uuid.NAMESPACE_DNS, r.address + r.agent)
    return r.shown and f'{visitor},"https://{host}{r.target}",{_stamp(r, "%FT%TZ")}'


_W3C = (
    "#Fields: date time c-ip cs-username cs-method cs-uri-stem cs-uri-query sc-status "
    "cs(User-Agent) cs(Referer)"
)
FORMATS = {  # a header, a line's spelling, and what the lines show
    "combined": ("", _combined, "requests users agents referrers sizes"),
    "vhost": (
        "",
        lambda r, host: f"{host}:443 {_combined(r, host)}",
        "requests users agents referrers sizes",
    ),
    "json": ("", _json, "requests users agents referrers sizes"),
    "w3c": (_W3C, _w3c, "requests users agents referrers"),
    "common": ("", _common, "requests users sizes"),
    "balancer": ("", _balancer, "requests agents sizes"),
    "events": ("visitor,page,time", _event, ""),
}


@dataclass
class Site:
    seed: int
    kind: str = ""
    format: str = ""
    scale: int = 1
    readers: dict = field(default_factory=dict)  # real page: the addresses of those who read it
    gone: set = field(default_factory=set)
    may_stay: set = field(default_factory=set)  # forms without their parameters, and the log-in page
    junk: dict = field(default_factory=dict)  # address: what it is
    secrets: set = field(default_factory=set)  # text that no model and no report may hold
    false_pair: tuple = ()  # pages that only a program viewed together, again and again

    def __post_init__(self):
        self.random = random = Random(self.seed)
        self.kind = self.kind or KINDS[self.seed % len(KINDS)]
        self.format = self.format or list(FORMATS)[self.seed % len(FORMATS)]
        self.shows = set(FORMATS[self.format][2].split())
        if "requests" in self.shows and random.random() < 0.7:
            self.shows.add("assets")
        if random.random() < 0.2:
            self.shows.discard("sizes")
        self.host = f"{random.choice(['www.', '', 'shop.'])}{self.word()}.example"
        self.customers = random.choice([0, 0, 0.25])  # the share of readers who are logged in
        self.firewall = random.choice([0, 0, 0.03])  # the share of requests for real pages that it refuses
        self.prefix = random.choice(["", "", "/en"])
        self.origin_only = "referrers" in self.shows and random.random() < 0.15
        self.shows -= {"referrers"} if self.origin_only else set()
        self.ipv6, self.cached = random.choice([0, 0.3, 1]), random.choice([0, 0.3])
        self.stays = random.uniform(0.1, 0.25) if self.kind == "blog" else random.uniform(0.5, 0.75)
        self.days, self.requests, self.sizes, self.clients = random.choice([7, 28]), [], {}, 0
        self.pages = self._pages(random.choice([15, 40, 120]) * self.scale)
        self.calls = [self.plant(self.path(), "call") for _ in range(2)] if "requests" in self.shows else []
        self.tracker, self.sidebar, self.action = self.word(), self.word(), self.word()
        self.people = random.choice([250, 600]) * self.scale
        self._withdraw()
        for _ in range(self.people):
            self.reader(self.word() * (random.random() < self.customers))
        for page in self.pages[1:6] * 6:  # the look-alikes are among these, and many people read them
            self.read(self.client(self.word() if self.kind == "members" else ""), self.moment(), page)
        for trouble in (self._mail, self._personal, self._orders, self._forms, self._plant):
            trouble()
        if "requests" in self.shows:
            for trouble in (
                self._polling,
                self._staff,
                self._scanners,
                self._botnet,
                self._engines,
                self._mishaps,
            ):
                trouble()

    def write(self, path):
        header, spell, _ = FORMATS[self.format]
        lines = [
            header,
            *(spell(request, self.host) for request in sorted(self.requests, key=lambda r: r.time)),
        ]
        path.write_text("".join(f"{line}\n" for line in lines if line), encoding="utf-8")
        return path

    # Names

    def word(self):
        choice = self.random.choice
        return "".join(choice("bdfgklmnprstvz") + choice("aeiou") for _ in range(self.random.randint(3, 4)))

    def text(self, letters, length):
        return "".join(self.random.choices(letters, k=length))

    def token(self):
        raw = self.random.randbytes(18)
        web = base64.urlsafe_b64encode(raw).decode()
        return self.random.choice([raw.hex(), raw.hex()[:16], str(uuid.UUID(bytes=raw[:16])), web])

    def path(self):
        return "".join(f"/{self.word()}" for _ in range(self.random.randint(1, 2))) + self.random.choice(
            ["", ".php"]
        )

    def plant(self, address, kind, secret=None):
        self.junk[address] = kind
        self.secrets.update([secret] if secret else [])
        return address

    def _pages(self, count):
        random, word = self.random, self.word
        sections, key, ending = [word() for _ in range(3)], word(), random.choice(["", "/", ".html"])
        dated = random.random() < 0.5
        shapes = {
            "blog": lambda n: f"/{2015 + n % 9}/{1 + n % 12:02}" * dated + f"/{word()}-{word()}{ending}",
            "script": lambda n: f"/{sections[n % 2]}.php?{key}={n + 1 if dated else word()}",
            "ids": lambda n: f"/{sections[0]}/{uuid.UUID(bytes=random.randbytes(16))}",
        }
        shape = shapes.get(self.kind, lambda n: f"/{sections[n % 3]}/{word()}{ending}")
        pages = [self.prefix + shape(n) for n in range(count)]
        for layout in random.sample(LOOKALIKES, 5):
            parts = {"hex12": random.randbytes(6).hex(), "upper8": self.text("ABCDXYZ0123456789", 8)}
            parts |= {"uuid": uuid.UUID(bytes=random.randbytes(16)), "number": random.randint(2, 999)}
            pages.insert(0, layout.format(section=sections[1], word=word(), **parts))
        return ["/", *pages]

    # Requests

    def client(self, user=""):
        self.clients += 1
        high, low = divmod(self.clients, 250)
        six = f"2001:db8:{self.clients:x}:1::{self.random.randrange(1, 65536):x}"
        return Client(
            six if self.random.random() < self.ipv6 else f"198.18.{high}.{low + 1}", self.agent(), user
        )

    def agent(self):
        system, version = self.random.choice(SYSTEMS), self.random.randint(128, 135)
        return f"Mozilla/5.0 ({system}) AppleWebKit/537.36 Chrome/{version}.0.0.0 Safari/537.36"

    def moment(self):
        return START + self.random.randrange(self.days * DAY)

    def ask(self, client, now, target, referrer="", status=200, like=None, method="GET", shown=False):
        """`like` is the page whose answer the target gets."""
        size = self.sizes.setdefault(
            like or target, self.random.randint(3_000, 90_000)
        ) + self.random.randint(-9, 9)
        size = 150 if status != 200 else size if "sizes" in self.shows else 512
        referrer = f"https://{self.host}{referrer}" if referrer.startswith("/") else referrer
        referrer = "/".join([*referrer.split("/")[:3], ""]) if self.origin_only and referrer else referrer
        request = (target, status, size, referrer, client.user, method, shown)
        self.requests.append(Request(now, client.address, client.agent, *request))

    def open(self, client, now, target, referrer="", like=None):
        """A browser shows the page, and fetches what the page needs."""
        self.ask(client, now, target, referrer, like=like, shown=True)
        if "assets" in self.shows and self.random.random() >= self.cached:
            self.ask(client, now, "/theme/main.css", target)
        for call in self.calls:
            if self.random.random() < 0.8:
                self.ask(client, now + self.random.randint(0, 2), call, target)

    def read(self, client, now, page, referrer="", parameter=""):
        target = page + ("&" if "?" in page else "?") + parameter if parameter else page
        if page in self.gone and now > START + self.days * DAY // 2:
            return self.ask(client, now, target, referrer, self.refusal)
        if "requests" in self.shows and self.random.random() < self.firewall:
            return self.ask(client, now, target, referrer, 403)
        self.readers.setdefault(page, set()).add(client.address)
        return self.open(client, now, target, referrer, like=page)

    def pick(self):
        return self.pages[int(len(self.pages) * self.random.random() ** 2)]

    def _visit(self, client):
        """Returns when and where the visit ended."""
        random, now, page = self.random, self.moment(), self.pick()
        referrer = random.choice([*SEARCH, *SEARCH, *ELSEWHERE, "", ""]) if self.kind != "members" else ""
        mark = random.choice([f"{self.tracker}=1", f"{self.tracker}=spring", *[""] * 8])
        if self.kind == "members" and random.random() < 0.3:
            self.may_stay.add("/login")
            self.ask(client._replace(user=""), now - 40, page, status=302)
            self.open(client._replace(user=""), now - 40, "/login")
        self.read(client, now, page, referrer, mark)
        while random.random() < self.stays:
            now, referrer = now + random.randint(8, 240), page
            if random.random() < 0.07:
                self.read(client, now, page, page, f"{self.action}={random.randint(100, 130)}")
            elif (page := self.pick()) != referrer:
                self.read(client, now, page, referrer, f"{self.sidebar}=side" * (random.random() < 0.1))
        return now + random.randint(8, 240), page

    def reader(self, user=""):
        """Somebody who has been reading: who, when and where."""
        client = self.client(user or (self.word() if self.kind == "members" else ""))
        return client, *self._visit(client)

    # Trouble

    def _withdraw(self):
        if "requests" in self.shows and self.kind != "members":
            self.refusal = self.random.choice([401, 403, 404, 410, 301, 302])
            self.gone.add(self.pages[1])
            for day in range(3):
                self.read(self.client(), START + (self.days - day) * DAY, self.pages[1], "/")

    def _mail(self):
        """Each link is opened by a phone, a laptop and a mail scanner."""
        word, token, name = self.word, self.token, self.word()
        form, signed = f"/{word()}", f"/{word()}/{word()}"
        links = [
            (f"/{word()}/{{}}", token()),
            (f"/{word()}?id={{}}", token()),
            (f"/{word()}?{word()}={{}}", token()),
        ]
        links += [("/reset/{}", token()), (f"/{word()}/{{}}%2540example.org", name)]
        links += [(f"/@{word()}/to/{{}}@example.org", name)]
        links += [(f"{form}?{word()}_token={{}}", token()) for _ in range(4)]
        links += [(f"{signed}?expires=1750000000&signature={{}}", token()) for _ in range(4)]
        if "referrers" in self.shows and self.kind != "members":
            links.append((f"/{word()}/{{}}", self.text("abcdefghjk23456789", 6)))
        for layout, secret in links:
            link = self.plant(layout.format(secret), "mailed", secret)
            for referrer in ("", self.random.choice(["", "https://mail.google.com/"]), ""):
                self.open(self.client(), self.moment(), link, referrer)

    def _personal(self):
        """One person's page, through three browsers or addresses, and everybody's account."""
        for number in range(2):
            client, _, _ = self.reader()
            page = self.plant(f"/{self.word()}/{self.word()}", "one person's")
            for device in range(3):
                if "requests" in self.shows:
                    address = f"2001:db8:ffff:{self.seed:x}::{device + 1}" if number else client.address
                    client = client._replace(address=address, agent=self.agent())
                self.open(client, self.moment(), page, "/")
        account = self.plant(self.random.choice(ACCOUNTS), "account")
        for _ in range(self.people // 25):
            client, now, page = self.reader()
            self.open(client, now, account, page)

    def _forms(self):
        random, word = self.random, self.word
        search, key = random.choice([(f"/{word()}", "q"), ("/search", word()), ("/suche.php", "begriff")])
        form, thanks = f"/{word()}.php", random.choice(CONFIRMATIONS)
        self.may_stay |= {search, form}
        targets = [f"{search}?{key}=gift+card", f"{form}?{word()}=&{word()}=&{word()}=+", thanks]
        targets.append(
            random.choice(["/cart/add/17", "/wishlist/add?product=4", "/index.php?action=addtocart&id=3"])
        )
        for target in targets:
            for _ in range(self.people // 30):
                client, now, page = self.reader()
                self.open(client, now, self.plant(target, "form"), page)
        finder = f"/{word()}?{word()}="
        self.may_stay.add(finder.partition("?")[0])
        for _ in range(20):
            client, now, page = self.reader()
            typed = random.choice(["green tea", f"{word()} {word()}", word()])
            self.open(client, now, self.plant(finder + typed.replace(" ", "+"), "search"), page)
        sent = self.plant(self.path(), "after a form")
        for _ in range(self.people // 40 if "requests" in self.shows else 0):
            client, now, page = self.reader()
            self.ask(client, now, f"/{key}-form", page, 303, method="POST")
            self.open(client, now + 1, sent, page)

    def _plant(self):
        client, page = self.client(), self.pages[5]
        for _ in range(30):
            now = self.moment()
            client = client._replace(agent=self.agent()) if "requests" in self.shows else client
            self.read(client, now, self.pages[6])
            self.read(client, now + 30, page, self.pages[6], "call=555-0100")
        self.secrets.add("555-0100")

    def _orders(self):
        """Each buyer follows a link to a numbered page, and one opens it again at work and on the train."""
        if "referrers" in self.shows and self.kind != "members":
            folder = self.word()
            for number in range(15):
                client, now, page = self.reader()
                self.open(client, now, self.plant(f"/{folder}/{7000 + number}", "order"), page)
            for _ in range(2):
                self.open(self.client(), self.moment(), f"/{folder}/7000", "/")

    def _polling(self):
        """A page asks for news twice a minute, and for the stock of what it shows."""
        beat, stock = self.path(), f"/{self.word()}/{self.word()}?id="
        for _ in range(self.people // 10):
            client, now, page = self.client(), self.moment(), self.random.choice(self.pages[7:])
            client = client._replace(user=self.word() * (self.kind == "members"))
            self.read(client, now, page)
            self.ask(client, now + 1, self.plant(f"{stock}{self.pages.index(page) % 12}", "call"), page)
            for tick in range(1, self.random.randint(4, 12)) if "referrers" in self.shows else ():
                self.ask(client, now + 30 * tick, self.plant(beat, "call"), page)

    def _staff(self):
        """Strangers are refused the staff's door, and only the logged-in see the plans."""
        if self.kind == "members":
            return
        door, status = f"/{self.word()}", self.random.choice([401, 403, 302])
        rooms = [door, f"{door}/{self.word()}", f"{door}?{self.word()}=2", f"{door}.php"]
        plans = f"/{self.word()}/{self.word()}"
        for number in range(self.random.randint(3, 5)):
            client = self.client()
            for _ in range(4):
                now = self.moment()
                for step, room in enumerate(rooms):
                    self.plant(room, "refused", rooms[1])
                    self.open(client, now + 40 * step, room, rooms[step - 1] if step else "")
            if "users" in self.shows:
                client, now, page = self.reader(f"staff{number}")
                self.open(client, now, self.plant(plans, "staff only", plans), page)
        for _ in range(self.random.randint(5, 30)):
            self.ask(self.client(), self.moment(), door, status=status)

    def _scanners(self):
        """The server answers every address with its home page."""
        targets = [
            *(self.path() for _ in range(5)),
            f"/?{self.word()}",
            *PROBES[: self.random.choice([0, 5])],
        ]
        for _ in range(self.random.randint(5, 30)):
            client, now = self.client(), self.moment()
            for step, target in enumerate(self.random.sample(targets, self.random.randint(4, 6))):
                self.ask(client, now + step, self.plant(target, "probe"), like="/")

    def _botnet(self):
        if {"assets", "agents"} <= self.shows:
            self.false_pair = first, second = self.pages[-2:]
            for _ in range(self.people // 5):
                client, now = (
                    self.client()._replace(agent="Mozilla/5.0 (X11; rv:52.0) Firefox/52.0"),
                    self.moment(),
                )
                self.ask(client, now, first, self.random.choice(SEARCH))
                self.ask(client, now + 20, second, first)

    def _engines(self):
        for agent in ENGINES if "agents" in self.shows and self.kind != "members" else ():
            client = self.client()._replace(agent=agent)
            for page in self.random.sample(self.pages[2:], len(self.pages) // 2):
                self.ask(client, self.moment(), page)

    def _mishaps(self):
        """None of these takes a page away."""
        end, (first, second, third) = START + self.days * DAY + 9_000, self.pages[2:5]
        self.ask(self.client(), end, first + ("&" if "?" in first else "?") + "sort=bogus", status=404)
        self.ask(self.client(), self.moment(), third, status=403)
        translated = f"/de{second.removeprefix('/en')}"
        self.may_stay.add(translated)
        for late in range(4):
            client = self.client()
            self.ask(client, end + late * DAY, second, status=302)
            self.open(client, end + late * DAY, translated)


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
