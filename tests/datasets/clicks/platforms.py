"""Logs of sites that run on well-known software, with the right answer for each address.

Where `sites.py` draws names at random, these follow what WooCommerce, Rails, Sphinx, Next.js,
EC-CUBE, phpBB and MediaWiki really ask of a browser.
"""

import random
import re
import string
import zlib
from collections import defaultdict
from datetime import UTC, datetime
from itertools import compress
from urllib.parse import quote, unquote

from bayleaf.engine import Rules

START = 1_772_000_000
DAYS = 21
HOST = "https://www.example.org"
GOOGLE = "https://www.google.com/"
AGENTS = [
    *(
        f"Mozilla/5.0 ({system}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{version}.0.0.0 Safari/537.36"
        for system in ("Windows NT 10.0; Win64; x64", "Linux; Android 10; K", "X11; Linux x86_64")
        for version in range(138, 146)
    ),
    *(
        f"Mozilla/5.0 (iPhone; CPU iPhone OS 18_{minor} like Mac OS X) AppleWebKit/605.1.15"
        f" (KHTML, like Gecko) Version/18.{minor} Mobile/15E148 Safari/604.1"
        for minor in range(7)
    ),
]
ENGINES = {
    "66.249.66.1": "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
    "157.55.39.7": "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)",
    "17.241.75.9": "Mozilla/5.0 (compatible; Applebot/0.1; +http://www.apple.com/go/applebot)",
}


def words(text):
    return text.split()


class Log:
    """What a server logs, and who read which real page."""

    def __init__(self, platform, people, seed=0):
        self.random = random.Random(seed)
        self.hits = []
        self.readers = defaultdict(set)
        self.secrets = set()
        self.either = set()  # Public addresses that an owner would neither miss nor mind.
        self.crawled = set()
        platform(self, people)

    def token(self, length, letters=string.ascii_letters + string.digits):
        token = "".join(self.random.choices(letters, k=length))
        self.secrets.add(token)
        return token

    def browser(self):
        return Browser(self)

    def some(self, pages):
        """One of the pages, the first ones more often."""
        return self.random.choices(pages, [1 / (n + 2) for n in range(len(pages))])[0]

    def chance(self, share):
        return self.random.random() < share

    def crawl(self, pages, others=()):
        """Search engines fetch every page, and follow links to other things too."""
        self.crawled |= {unquote(page) for page in pages}
        for address, agent in ENGINES.items():
            for target in ["/robots.txt", *pages, *others]:
                target, status = target if isinstance(target, tuple) else (target, 200)
                time = START + self.random.uniform(0, DAYS * 86400)
                self.hits.append((time, address, "GET", target, status, size(target), "-", agent))

    def text(self, referrers=True, assets=True, cdn=False):
        edges = random.Random(0)
        lines = []
        for time, address, method, target, status, length, referrer, agent in sorted(self.hits):
            if not assets and target.endswith((".css", ".js", ".jpg")):
                continue
            if cdn:
                address = f"172.{edges.randint(68, 71)}.{edges.randint(0, 9)}.{edges.randint(1, 250)}"
            when = datetime.fromtimestamp(time, UTC).strftime("%d/%b/%Y:%H:%M:%S +0000")
            line = f'{address} - - [{when}] "{method} {target} HTTP/1.1" {status} {length}'
            lines.append(f'{line} "{referrer}" "{agent}"\n' if referrers else f"{line}\n")
        return "".join(lines)


def size(page):
    return 9000 + zlib.crc32(page.encode()) % 30000


class Browser:
    def __init__(self, log):
        self.log = log
        draw = log.random.randint
        self.address = f"{draw(73, 99)}.{draw(0, 255)}.{draw(0, 255)}.{draw(1, 254)}"
        self.agent = log.random.choice(AGENTS)
        self.time = START + log.random.uniform(0, DAYS * 86400)
        self.at = "-"
        self.cached = False

    def arrive(self, referrer=None):
        self.time += self.log.random.uniform(3600, 40000)
        self.at = referrer or self.log.random.choice([GOOGLE, GOOGLE, GOOGLE, "-", "https://t.co/"])
        return self

    def call(self, target, length=None, status=200, method="GET", after=0.4):
        """A request that leaves the browser on its page."""
        self.time += after
        length = self.log.random.randint(200, 900) if length is None else length
        hit = (self.time, self.address, method, target, status, length, self.at, self.agent)
        self.log.hits.append(hit)

    def open(self, target, like=None, after=None):
        """Go to an address that no list should hold. Pages made on request vary in length."""
        wait = self.log.random.uniform(4, 70) if after is None else after
        self.call(target, size(like or target) + self.log.random.randint(0, 40), after=wait)
        self.at = HOST + target
        if not self.cached:
            self.call("/static/site.css", 8000, after=0.1)
            self.call("/static/site.js", 30000, after=0.1)
            self.cached = True

    def read(self, page, target=None, like=None, after=None):
        self.open(target or page, like or page, after)
        self.log.readers[unquote(page)].add(self.address)

    def redirected(self, target, method="GET"):
        self.call(target, 0, 302, method, after=self.log.random.uniform(4, 40))


def woocommerce(log, people):
    names = words(
        "linen-apron cast-iron-pan oak-board copper-kettle bar-cart order-of-the-day-mug salt-pig"
        " bread-knife key-lime-press thank-you-card-set gift-basket enamel-jug wok-32cm"
        " x200-pro-blender-1500w tea-towel pepper-mill"
    )
    products = [f"/product/{name}/" for name in names]
    shelves = [f"/product-category/{name}/" for name in words("pans knives linen gifts")]
    posts = [
        f"/2026/01/{name}/"
        for name in words("how-to-season-a-pan search-for-the-best-loaf my-account-of-lyon")
    ]
    pages = ["/", "/shop/", *shelves, *products, *posts, "/delivery/", "/about-us/"]
    log.either |= {"/contact/", "/shop/page/2/"}
    for order in range(1000, 1000 + people):
        b = log.browser().arrive()
        for step in range(log.random.choice([1, 1, 2, 3, 4, 6])):
            page = log.some(pages)
            tag = ""
            if step == 0 and log.chance(0.3):
                tag = log.random.choice(
                    [f"?srsltid={log.token(40)}", "?mc_cid=81ab3&mc_eid=" + log.token(10), "?via=kim"]
                )
            b.read(page, page + tag)
            b.call(f"/uploads/{size(page)}.jpg", 50000)
            b.call("/?wc-ajax=get_refreshed_fragments", method="POST")
            b.call("/wp-json/wc/store/v1/cart")
            if page in shelves and log.chance(0.4):
                view = log.random.choice(
                    ["orderby=price", "orderby=popularity", "filter_colour=red", "min_price=10"]
                )
                b.open(f"{page}?{view}", like=page if "orderby" in view else None)
            if page == "/shop/" and log.chance(0.3):
                b.open("/shop/page/2/")
            if page in posts and log.chance(0.2):
                b.open(f"{page}?replytocom=41", like=page)
            if page in products and log.chance(0.2):
                b.call(f"/?wc-ajax=quick_view&product={size(page)}", after=12)
            if page in products and log.chance(0.15):
                b.open(f"{page}?add_to_wishlist={size(page)}&_wpnonce={log.token(10)}", like=page)
            if page in products and log.chance(0.35):
                b.open(f"{page}?add-to-cart={size(page)}", like=page)
                b.open("/basket/")
                if log.chance(0.6):
                    b.open("/checkout/")
                    b.call("/?wc-ajax=checkout", method="POST", after=80)
                    receipt = f"/checkout/order-received/{order}/?key=wc_order_{log.token(13)}"
                    b.open(receipt, after=1)
                    for _ in range(3 * log.chance(0.3)):
                        log.browser().arrive("-").open(receipt)
                    break
        if log.chance(0.12):
            b.open(f"/?s={log.some(words('pan knife apron gift'))}&post_type=product")
            b.read(log.some(products))
        if log.chance(0.1):
            b.open("/my-account/")
            b.redirected("/my-account/", "POST")
            b.open("/my-account/", after=0.3)
            b.open("/my-account/orders/")
            b.open(log.some(["/my-account/edit-address/", f"/my-account/view-order/{order}/"]))
        if log.chance(0.06):
            b.open("/contact/")
            b.redirected("/contact/", "POST")
            b.open("/we-will-be-in-touch/", after=0.3)
    for _ in range(4):
        b = log.browser().arrive("-")
        b.redirected("/wp-login.php", "POST")
        b.open("/wp-admin/", after=0.3)
        b.open("/wp-admin/edit.php?post_type=shop_order")
        b.open("/?p=977&preview=true")
    log.crawl(
        pages,
        [
            *words("/feed/ /comments/feed/ /basket/ /my-account/ /wp-json/ /sitemap_index.xml"),
            *(f"{page}feed/" for page in posts),
            *(f"{page}embed/" for page in posts),
            *(f"{page}?add-to-cart={size(page)}" for page in products),
            *(f"/wp-json/wp/v2/posts/{number}" for number in range(3)),
            *(f"{page}?orderby=rating" for page in shelves),
        ],
    )


def rails(log, people):
    """A product's public site, and behind a sign-in the rooms of teams that use it."""
    pages = [
        *words("/ /pricing /features /features/reports /customers /customers/harbour-books"),
        *words("/security /changelog /help/invite-your-team /help/reset-a-password"),
        *words("/help/billing /blog/why-we-left-the-cloud /blog/2026-roadmap /integrations/slack"),
    ]
    log.either |= {"/get-started"}
    for _ in range(people):
        b = log.browser().arrive()
        for _ in range(log.random.choice([1, 1, 2, 3, 5])):
            b.read(log.some(pages))
        if log.chance(0.08):
            b.open("/get-started")
            if log.chance(0.6):
                b.redirected("/registrations", "POST")
                b.open("/check-your-inbox", after=0.3)
    for number in range(max(3, people // 60)):
        team = words("kestrel moorland tidewater quince larch")[number % 5] + "-ltd" * (number // 5)
        log.secrets.add(team)
        rooms = [f"/w/{team}", *(f"/w/{team}/{room}" for room in words("people payroll boards/7"))]
        shared = f"/s/{log.token(10)}"
        invitation = f"/join/{log.token(32, '0123456789abcdef')}"
        for _ in range(5):
            b = log.browser()
            b.arrive("https://mail.google.com/").open(invitation)
            for day in range(3):
                b.arrive("-")
                if day == 0 and log.chance(0.7):  # The others are remembered from before the log began.
                    if log.chance(0.5):
                        b.redirected("/today")
                    b.open("/entrance", after=0.3)
                    b.redirected("/entrance", "POST")
                b.open("/today", after=0.3)
                for _ in range(4):
                    b.open(log.some([*rooms, "/inbox", "/reports/weekly", "/me/preferences"]))
                    b.call("/sidebar/unread")
                    if log.chance(0.3):
                        b.call("/heartbeat", 2, after=30)
                if log.chance(0.2):
                    b.read("/changelog")
        for _ in range(4):
            log.browser().arrive("-").open(shared)
    log.crawl(pages, ["/entrance", "/get-started", ("/today", 302)])


def sphinx(log, people):
    """A manual, whose pages are about all the things that junk is named after."""
    names = words(
        "index install quickstart api/client api/session api/auth/token howto/login howto/search"
        " admin/index admin/users howto/password-reset account/billing reference/settings"
        " reference/webhooks checkout/overview api/orders changes/2.14.0 howto/oauth2-callback"
        " reference/base64encode reference/X509CertificateStore2"
    )
    pages = [f"/en/stable/{name}.html" for name in names]
    log.either |= {"/en/stable/genindex.html"}
    for _ in range(people):
        b = log.browser().arrive()
        if log.chance(0.2):
            b.redirected("/")
            b.read(pages[0], after=0.2)
        for _ in range(log.random.choice([1, 2, 3, 5, 9])):
            page = log.some(pages)
            b.read(page, after=log.random.choice([1.5, 3, 10, 40, 200]))
            b.call("/_/addons/?client-version=0.22&api-version=1")
            if page == pages[2]:
                b.call("/en/stable/_demos/counter.html", 1400)
            if log.chance(0.04):
                b.open(page.replace("stable/", "stable/_sources/").replace("html", "rst.txt"))
        if log.chance(0.2):
            word = log.some(words("token proxy timeout"))
            b.open(f"/en/stable/search.html?q={word}&check_keywords=yes", like="search")
            for page in log.random.sample(pages, 5):  # The search page fetches its summaries.
                b.call(page, size(page), after=0.1)
            b.read(page, f"{page}?highlight={word}")
    log.crawl(pages, ["/en/stable/genindex.html", "/en/stable/search.html", "/objects.inv"])


def nextjs(log, people):
    """A single-page app: after the first page, it fetches data, and its server never says 404."""
    names = words("ridge-walk lake-loop old-quarry coast-path fox-wood high-moor mill-race")
    trails = [f"/trails/{name}" for name in names]
    pages = ["/", "/trails", *trails, "/about", "/v/dQw4w9WgXcQ"]
    for _ in range(people):
        b = log.browser().arrive()
        page = log.some(pages)
        b.read(page)
        b.call("/api/auth/session", 2)
        b.call("/manifest.webmanifest", 400)
        b.call(f"/_next/image?url=%2Fhero{size(page)}.jpg&w=1080&q=75", 70000)
        for _ in range(log.random.choice([0, 1, 3])):
            page = log.some(trails)
            b.call(f"{page}?_rsc={size(b.at):x}", size(page) // 4, after=20)
            b.at = HOST + page
            b.call(f"/backend/weather/{page.rpartition('/')[2]}")
            b.call("/gql?operationName=Reviews")
            for _ in range(log.random.choice([0, 0, 2])):  # The map is dragged.
                b.time += 8
                for column in log.random.sample(range(2010, 2016), 3):
                    b.call(f"/tiles/12/{column}/1320", 9000, after=0.1)
            if log.chance(0.3):
                b.call(f"/suggest?text={log.some(words('l la lak'))}", after=9)
    probes = words("/.env /.git/config /phpmyadmin/ /actuator/health /old/ /backup /console /solr/")
    for _ in range(max(5, people // 30)):
        b = log.browser()
        for probe in log.random.sample(probes, 6):
            b.call(probe, 1830)
    log.crawl(pages, ["/api/auth/session"])


def eccube(log, people):
    products = [f"/products/detail/{number}" for number in range(101, 119)]
    shelves = [f"/products/list?category_id={number}" for number in (7, 8, 9, 12)]
    columns = [quote(f"/読みもの/{name}") for name in words("新茶の淹れ方 急須の選び方 ご注文の流れ")]
    pages = ["/", *shelves, *products, *columns, "/help/about", "/help/tradelaw", "/guide"]
    log.either |= {"/contact", "/entry", "/products/list", *(f"{shelf}&pageno=2" for shelf in shelves)}
    for order in range(people):
        b = log.browser().arrive(log.some([GOOGLE, "https://search.yahoo.co.jp/", "-"]))
        for step in range(log.random.choice([1, 1, 2, 3, 5])):
            page = log.some(pages)
            tag = log.some(["yclid=" + log.token(24), "argument=Xp2LmQa9&dmai=a61f"])
            tagged = page + "?&"["?" in page] + tag
            b.read(page, tagged if step == 0 and log.chance(0.25) else page)
            b.call("/block/cart")
            if page in shelves and log.chance(0.4):
                b.open(page + log.some(["&pageno=2", "&orderby=1&disp_number=20"]))
            if page in products and log.chance(0.3):
                b.call(page.replace("detail", "add_cart"), method="POST", after=15)
                b.open("/cart")
                if log.chance(0.6):
                    b.redirected("/cart/buystep/1_0")
                    b.open("/shopping/login", after=0.3)
                    b.open("/shopping/nonmember")
                    b.redirected("/shopping/nonmember", "POST")
                    b.open("/shopping", after=0.3)
                    b.call("/shopping/confirm", 9000, method="POST", after=30)
                    b.at = HOST + "/shopping/confirm"
                    b.redirected("/shopping/checkout", "POST")
                    b.open("/shopping/complete", after=0.3)
                    break
        if log.chance(0.12):
            b.open("/products/list?category_id=&name=" + quote(log.some(words("抹茶 ほうじ茶 急須"))))
            b.read(log.some(products))
        if log.chance(0.08):
            b.open("/mypage/login")
            b.redirected("/mypage/login", "POST")
            b.open("/mypage/", after=0.3)
            b.open(log.some(["/mypage/favorite", "/mypage/delivery", f"/mypage/history/{order}"]))
        if log.chance(0.05):
            b.open("/entry")
            b.redirected("/entry", "POST")
            b.open("/entry/complete", after=0.3)
            link = f"/entry/activate/{log.token(32)}"
            for _ in range(3):
                log.browser().arrive("-").open(link)
    log.crawl(pages, ["/cart", "/entry", "/mypage/login", "/forgot", ("/mypage/", 302)])


def phpbb(log, people):
    """A forum and a wiki, whose pages differ by their queries alone."""
    topics = {f"/forum/viewtopic.php?t={number}": number % 3 for number in range(310, 326)}
    boards = [f"/forum/viewforum.php?f={number}" for number in range(3)]
    titles = words("Main_Page Carburettor Wiring_diagram Torque_settings Paint_codes")
    articles = [f"/w/index.php?title={title}" for title in titles]
    pages = ["/forum/", *boards, *articles, *topics]
    log.either |= {f"{topic}&start=15" for topic in topics}
    for _ in range(people):
        b = log.browser().arrive()
        session = log.token(32, "0123456789abcdef")
        for step in range(log.random.choice([1, 2, 2, 4, 6])):
            page = log.some(pages)
            carried = step == 1 and "view" in page
            b.read(page, f"{page}&sid={session}" if carried else page)
            if log.chance(0.1):
                b.call("/forum/app.php/cron/cron.task.core.tidy_sessions", 43)
            if page in articles:
                b.call("/w/load.php?lang=en&modules=startup&only=scripts", 20000)
                if log.chance(0.3):
                    b.open(f"{page}&{log.some(words('action=history action=edit printable=yes'))}")
            elif page in topics and log.chance(0.3):
                b.open(f"{page}&{log.some(words('start=15 view=print hilit=gasket'))}")
            elif page in topics and log.chance(0.15):
                b.open("/forum/ucp.php?mode=login")
                b.redirected("/forum/ucp.php?mode=login", "POST")
                b.read(page, after=0.3)
                b.open(f"/forum/posting.php?mode=reply&t={page[-3:]}")
                if log.chance(0.6):
                    b.redirected(f"/forum/posting.php?mode=reply&t={page[-3:]}", "POST")
                    b.read(page, after=0.3)
                b.open("/forum/ucp.php?i=pm&folder=inbox")
        if log.chance(0.1):
            b.open(f"/forum/search.php?keywords={log.some(words('gasket clutch'))}")
    log.crawl(
        pages,
        [
            *words("/forum/ucp.php?mode=login /forum/ucp.php?mode=register /forum/search.php"),
            *(f"{page}&action=edit" for page in articles),
            *(f"{page}&oldid={size(page)}" for page in articles),
            *(f"{topic}&view=print" for topic in topics),
        ],
    )


def shopify(log, people):
    """A shop whose regulars log in and browse much, with pages that only one link leads to."""
    names = words("merino-socks rain-shell trail-cap down-vest 30l-pack gaiters b07xj8c8f5 thermal-mug")
    products = [f"/products/{name}" for name in names]
    shelves = [f"/collections/{name}" for name in words("new women men sale")]
    leaves = words("/pages/size-chart /policies/refund-policy /pages/repairs /search-and-rescue")
    log.either |= {f"{shelf}?page=2" for shelf in shelves}
    for _ in range(people):
        b = log.browser().arrive()
        b.read(log.some(["/", *shelves, *products]))
        if regular := log.chance(0.2):
            b.open("/account/login")
            b.redirected("/account/login", "POST")
            b.open("/account", after=0.3)
            b.open(f"/account/orders/{log.token(32, '0123456789abcdef')}")
        for _ in range(log.random.choice([0, 1, 2]) + 2 * regular):
            b.read(shelf := log.some(shelves))
            if log.chance(0.3):
                b.open(f"{shelf}?{log.some(words('page=2 filter.v.availability=1 sort_by=price'))}")
            listing = b.at
            for product in log.random.sample(products, log.random.choice([1, 1, 3])):
                b.at = listing  # In tabs, or by the back button.
                tag = f"?pr_prod_strat=jac&pr_rec_id={log.token(9)}&pr_seq=uniform" * log.chance(0.2)
                b.read(product, product + tag, after=log.random.choice([1, 2, 15, 40]))
                b.call(f"/recommendations/products?limit=4&product_id={size(product)}&section_id=rel", 7000)
            if log.chance(0.3):
                b.open(f"{product}?variant={size(product) * 99_999 + log.random.randint(0, 2)}", like=product)
            if log.chance(0.3):
                b.read(log.some(leaves))
            if log.chance(0.1):
                b.call("/cart/add", method="POST", after=9)
                b.call("/?sections=cart-drawer", 3000)
                b.open(f"/checkouts/cn/{log.token(24)}/information")


def newspaper(log, people):
    """Readers come by a newsletter and by feeds, pass a consent form, and comment."""
    stories = [f"/?p={number}" for number in range(4810, 4822)]
    stories += [
        f"/story/{uuid}"
        for uuid in (f"{zlib.crc32(bytes(n + 1)):08x}-1c2d-4e5f-8a9b-0c1d2e3f4a5b" for n in range(4))
    ]
    pages = ["/", *log.random.sample(stories, len(stories)), "/?cat=3", "/?cat=5", "/obituaries"]
    for _ in range(people):
        b = log.browser().arrive(log.some(["-", GOOGLE, "https://mail.google.com/", "https://t.co/"]))
        page = log.some(pages)
        tag = "?&"["?" in page] + f"nl=morning&rcpt={log.token(12)}" if "mail" in b.at else ""
        if log.chance(0.7):
            b.redirected(page + tag)
            b.open("/your-choices", after=0.2)
            b.redirected("/your-choices", "POST")
        b.read(page, page + tag, after=0.2)
        for _ in range(log.random.choice([0, 0, 1, 2, 4])):
            b.read(page := log.some(pages))
            b.call(f"/counter.php?story={size(page)}", 43, after=20)
            if log.chance(0.1):
                b.redirected("/wp-comments-post.php", "POST")
                b.read(page, after=0.3)
            if log.chance(0.05):
                gift = f"/gift/{log.token(22)}"
                for _ in range(3):
                    log.browser().arrive("-").open(gift)
    log.crawl(pages)


def django(log, people):
    """A clinic: a booking wizard, patients' records by number, and a back office under its own name."""
    pages = words("/ /leistungen/ /leistungen/impfung/ /leistungen/vorsorge/ /team/ /anfahrt/ /preise/")
    log.either |= {"/termin/"}
    for number in range(people):
        b = log.browser().arrive()
        for _ in range(log.random.choice([1, 2, 3])):
            b.read(log.some(pages))
        if log.chance(0.2):
            b.open("/termin/")
            b.call(f"/termin/frei/?tag=2026-03-{log.random.randint(10, 14)}", after=8)
            for step in ("/termin/daten/", "/termin/pruefen/", "/termin/gebucht/"):
                b.redirected(b.at.removeprefix(HOST), "POST")
                b.open(step, after=0.3)
            for _ in range(3):
                log.browser().arrive("-").open(f"/termin/absagen/{number}/{zlib.crc32(bytes(number)):x}/")
    for _ in range(4):
        b = log.browser()
        b.arrive("-").redirected("/praxis/")
        b.open("/praxis/login/?next=/praxis/", after=0.2)
        b.redirected("/praxis/login/?next=/praxis/", "POST")
        for _ in range(6):
            b.open("/praxis/", after=0.3)
            for _ in range(8):
                b.open(log.some(["/kalender/", "/abrechnung/", *(f"/akte/{n}/" for n in range(70, 76))]))
            b.read(log.some(pages))
            b.arrive("-")
    log.secrets |= {"/akte/", "/absagen/", "/abrechnung/"}


PLATFORMS = [woocommerce, rails, sphinx, nextjs, eccube, phpbb, shopify, newspaper, django]
FORMS = {
    "combined": {},
    "no assets": {"assets": False},
    "common": {"referrers": False},
    "behind a CDN": {"assets": False, "cdn": True},
}


def faults(log, visits):
    """What a model of these visits would hold that it should not, and the real pages that it would lack."""
    pages = set(visits.most_viewed(min_visitors=3).pages) - visits.gone
    pages -= set(compress(names := sorted(pages), Rules().blocked(names)))
    real = log.crawled | set(log.readers)
    due = {page for page, readers in log.readers.items() if len(readers) >= 3}
    either = {frozenset(re.split("[?&]", page)) for page in log.either}
    junk = {page for page in pages - real if frozenset(re.split("[?&]", page)) not in either}
    private = {page for page in junk if any(secret in page for secret in log.secrets)}
    found = {"private": private, "junk": junk - private, "lost": due - pages}
    return {kind: sorted(pages) for kind, pages in found.items() if pages}
