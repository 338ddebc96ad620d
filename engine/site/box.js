/* bayleaf's box. It fills <div data-bayleaf> with links, and <div data-bayleaf="ads"> with ads. */
(() => {
  "use strict";
  const folder = new URL(".", document.currentScript.src);
  const PAUSE = 30 * 60 * 1000; // ends a visit
  const WORDS = {
    en: { links: "You may also like", ads: "Advertisements", ad: "Ad" },
    ja: { links: "関連ページ", ads: "広告", ad: "広告" },
  };
  const randomId = () => Math.random().toString(36).slice(2, 12);

  // The visit: a random number, and the names of its last pages. It ends with the tab.

  function storedVisit() {
    try {
      const visit = JSON.parse(sessionStorage.bayleaf);
      return Date.now() - visit.time < PAUSE && Array.isArray(visit.seen) ? visit : null;
    } catch {
      return null;
    }
  }

  function storeVisit(visit) {
    try {
      sessionStorage.bayleaf = JSON.stringify({ ...visit, time: Date.now() });
      return true;
    } catch {
      return false;
    }
  }

  // A link opened in a new tab goes on with the visit of the tab that it came from.
  function visitOfOtherTab() {
    if (!document.referrer.startsWith(location.origin + "/")) return null;
    const tabs = new BroadcastChannel("bayleaf");
    tabs.postMessage("?");
    return new Promise((resolve) => {
      tabs.onmessage = ({ data }) => data?.id && resolve(data);
      setTimeout(resolve, 500); // a busy phone is slow to answer
    }).finally(() => tabs.close());
  }

  function answerOtherTabs() {
    const tabs = new BroadcastChannel("bayleaf");
    tabs.onmessage = ({ data }) => data === "?" && tabs.postMessage(storedVisit());
  }

  // Finding the page. keys.py makes the same keys from the model's names.

  function decoded(text) {
    const bytes = text.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
    try {
      return new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.from(bytes, (c) => c.charCodeAt(0))).normalize();
    } catch {
      return bytes;
    }
  }

  function tidied(address, site) {
    const [, path, query] = address.match(/([^?]*)\??(.*)/s);
    const kept = query.replaceAll("&amp;", "&").replaceAll("+", " ").split("&").map(decoded)
      .filter((each) => site.parameters.includes(each.split("=")[0]) && !/^[^=]*=\s*$/.test(each));
    const bare = decoded(path.replace(/;(jsessionid|phpsessid|sid)=[^/]*|\/\(([A-Z]\([\w-]+\))+\)(?=\/)/gi, ""));
    return bare.replace(/\/+/g, "/") + (kept.length ? "?" + [...new Set(kept)].sort().join("&") : "");
  }

  function hostPart(site) {
    const host = location.hostname.replace(/^www\.|\.$/g, "");
    return site.hosts.includes(host) ? "//" + host : "";
  }

  function pageKey(site) {
    let name = tidied(location.pathname + location.search, site);
    const route = site.routes && location.hash.match(/^(#!?)(\/[^#]*)/);
    if (route && tidied(route[2], site) !== "/") name += route[1] + tidied(route[2], site);
    for (const [pattern, flags, to] of site.rewrite) name = name.replace(new RegExp(pattern, flags), to);
    name = name.replace(/^\/index\.php(?=\/)/, "");
    return hostPart(site) + name.replace(/^([^?#]*?)\/?(\/index\.(html?|php))?(?=[?#]|$)/, "$1");
  }

  function shardOf(key, count) {
    let hash = 0x811c9dc5;
    for (const byte of new TextEncoder().encode(key)) hash = Math.imul(hash ^ byte, 0x01000193);
    return (hash >>> 0) % count;
  }

  async function load(path, cache) {
    const response = await fetch(new URL(path, folder), { cache, credentials: "same-origin" });
    if (!response.ok) throw new Error(`${response.status} for ${response.url}`);
    return response.json();
  }

  async function lookUp(visit, cache) {
    const site = await load("box.json", cache);
    if (!site.data) {
      const here = hostPart(site) + location.pathname + location.search + (site.routes ? location.hash : "");
      const query = new URLSearchParams([...visit.seen, here].map((page) => ["page", page]));
      return [site, await load("visit.json?" + query)];
    }
    const key = pageKey(site);
    const shard = await load(`${site.data}/${shardOf(key, site.shards)}.json`);
    return [site, Object.hasOwn(shard, key) ? shard[key] : {}];
  }

  // Showing. All text goes in as text.

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.filter(Boolean));
    return made;
  }

  function webAddress(text) {
    try {
      const url = new URL(text, location.href);
      return text && /^https?:$/.test(url.protocol) ? url.href : null;
    } catch {
      return null;
    }
  }

  function listItem(item, adMark) {
    const src = webAddress(item.image);
    const image = src && element("img", { loading: "lazy", referrerPolicy: "same-origin", alt: "", width: 96, src });
    const link = element("a", { href: webAddress(item.url) }, image, image && " ", element("span", {}, item.title));
    if (!adMark) return element("li", {}, link);
    link.rel = "sponsored noopener";
    const details = [item.text, item.price].filter(Boolean).map((text) => element("div", {}, text));
    return element("li", {}, element("small", {}, adMark), " ", link, ...details);
  }

  function show(slot, kind, candidates, most, tell) {
    const items = candidates.filter((item) => webAddress(item.url)).slice(0, Math.min(+slot.dataset.count || most, most));
    if (!items.length) return slot.replaceChildren();
    const words = WORDS[document.documentElement.lang.slice(0, 2)] || WORDS.en;
    const title = slot.dataset.title || words[kind];
    const rows = items.map((item) => listItem(item, kind === "ads" && (slot.dataset.mark || words.ad)));
    const box = element(kind === "ads" ? "aside" : "nav", { className: "bayleaf-" + kind },
      element("h2", {}, title), element("ul", {}, ...rows));
    box.setAttribute("aria-label", title);
    slot.replaceChildren(box);

    const about = (item) => [["to", item.id], ["basis", item.basis]];
    const common = [["box", randomId()], ["slot", kind]];
    let seen = false;
    const noteSeen = () => {
      if (!seen) tell("shown", [...common, ...items.flatMap(about)]);
      seen = true;
    };
    new IntersectionObserver((changes) => changes.some((each) => each.isIntersecting) && noteSeen()).observe(rows[0]);
    rows.forEach((row, place) => {
      const link = row.querySelector("a");
      link.onclick = link.onauxclick = (event) => {
        if (event.button > 1) return;
        noteSeen();
        const own = kind === "ads" && link.host === location.host ? [["path", link.pathname + link.search]] : [];
        tell("click", [...common, ["position", place + 1], ...about(items[place]), ...own]);
      };
    });
  }

  async function run(address) {
    const visit = storedVisit() || (await visitOfOtherTab()) || { id: randomId(), draw: Math.random(), seen: [] };
    // A second try finds the new data if the folder was replaced between the two requests.
    const [site, found] = await lookUp(visit, "no-cache").catch(() => lookUp(visit, "reload"));
    // The visitor may have gone on meanwhile, or a script may only have tidied the address.
    if (address !== wanted) return;
    const name = found.page || location.pathname;
    if (name === shown.name) return Object.assign(shown, { address }).fill();
    const seen = [...visit.seen.filter((page) => page !== found.page), found.page].filter(Boolean).slice(-20);
    const inTrial = storeVisit({ ...visit, seen }) && site.holdout > 0;
    const group = inTrial && visit.draw < site.holdout ? site.control : "box";
    const tell = (event, facts) => {
      const query = new URLSearchParams([["event", event], ["visit", visit.id], ["group", group], ["page", found.page || ""], ...facts]);
      fetch(new URL("events.txt?" + query, folder), { keepalive: true, cache: "no-store", mode: "no-cors" }).catch(() => {});
    };
    if (inTrial) tell("view", [["box", randomId()]]);

    const today = new Date().toLocaleDateString("sv"); // as 2025-03-18
    const links = ({ box: found.links, popular: site.popular }[group] || []).filter((link) => !seen.includes(link.id));
    const ads = (found.ads || []).filter((ad) => !ad.ends || ad.ends >= today);
    const filled = new WeakSet();
    const fill = () => {
      for (const slot of document.querySelectorAll("[data-bayleaf]")) {
        if (filled.has(slot)) continue;
        filled.add(slot);
        if (slot.dataset.bayleaf === "ads") show(slot, "ads", ads, ads.length, tell);
        else show(slot, "links", links, site.count, tell);
      }
    };
    shown = { address, name, fill };
    fill();
  }

  // Following a single-page app, which changes the address and may draw new slots.

  let wanted; // the latest address
  let shown; // the address and name of the page whose box is ready, and what fills new slots with it

  function follow() {
    const address = location.pathname + location.search + (/^#!?\//.test(location.hash) ? location.hash : "");
    if (address !== wanted) run((wanted = address)).catch((error) => console.warn("bayleaf:", error));
    else if (address === shown.address) shown.fill();
  }

  function start() {
    [wanted, shown] = [null, {}];
    follow();
    addEventListener("popstate", follow);
    window.navigation?.addEventListener("currententrychange", follow);
    changes.observe(document, { childList: true, subtree: true }); // older browsers report no pushState
  }

  const changes = new MutationObserver(follow);
  if (document.prerendering) document.addEventListener("prerenderingchange", start);
  else if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
  addEventListener("pageshow", (event) => event.persisted && start());
  answerOtherTabs();
})();
