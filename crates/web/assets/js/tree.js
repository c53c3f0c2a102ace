// The tree of files, on any page that has `tree_pane.html`, its toggle and breadcrumbs.

import { showInBatches } from "./batches.js";
import { make, one } from "./dom.js";
import { offerPane, revealRow } from "./panes.js";

/** @typedef {{ name: string, url: URL }} Entry A folder's name ends in `/`. */

const pane = one("#tree-pane");

/** From the project down to this page. */
const trail = [...document.querySelectorAll(".breadcrumbs a")].map((link) => ({
  name: link.textContent,
  url: new URL(/** @type {HTMLAnchorElement} */ (link).href),
}));

/** @type {Map<string, Promise<Entry[] | null>>} */
const listings = new Map();

/** @param {URL} folder */
function entriesOf(folder) {
  const fetchEntries = async () => {
    const url = new URL(folder);
    url.searchParams.set("part", "tree");
    const rows = /** @type {[string, string][]} */ (await (await fetch(url)).json());
    return rows.map(([name, href]) => ({ name, url: new URL(href, folder) }));
  };
  if (!listings.has(folder.href)) listings.set(folder.href, fetchEntries().catch(() => null));
  return listings.get(folder.href);
}

/**
 * @param {HTMLElement} list
 * @param {URL} folder
 */
async function fill(list, folder) {
  const entries = await entriesOf(folder);
  if (!entries?.length) {
    listings.delete(folder.href);
    return list.replaceChildren(make("p", { className: "quiet" }, entries ? "Empty" : "This folder cannot be listed."));
  }
  /** @type {Promise<void>[]} */
  const opening = [];
  const stepOf = (/** @type {Entry} */ { url }) => trail.find((step) => step.url.pathname === url.pathname);
  /** @param {Entry} entry */
  const render = (entry) => {
    const step = stepOf(entry);
    const ariaCurrent = step === trail.at(-1) ? "page" : null;
    const name = entry.name.replace(/\/$/, "");
    if (name === entry.name) return make("a", { href: entry.url.href, title: name, ariaCurrent }, name);
    const inside = make("div");
    const row = make("details", { open: Boolean(step) }, make("summary", { title: name, ariaCurrent }, name), inside);
    if (step) opening.push(fill(inside, step.url));
    else row.addEventListener("toggle", () => fill(inside, entry.url), { once: true });
    return row;
  };
  showInBatches(list, entries, render, entries.findIndex(stepOf));
  await Promise.all(opening);
}

async function show() {
  trail.filter(({ url }) => url.pathname.endsWith("/")).forEach(({ url }) => entriesOf(url));
  const list = make("div");
  await fill(list, trail[0].url);
  pane.replaceChildren(make("a", { className: "root", href: trail[0].url.href }, trail[0].name), list);
  const current = pane.querySelector("[aria-current]");
  if (current) revealRow(pane, current);
}

pane.addEventListener("keydown", (event) => {
  const row = /** @type {HTMLElement} */ (event.target);
  const own = row.localName === "summary" ? row.closest("details") : null;
  if (event.altKey || event.metaKey) return;
  if (event.key === "ArrowRight" && own) own.open = true;
  else if (event.key === "ArrowLeft" && own?.open) own.open = false;
  else if (event.key === "ArrowLeft") (own ?? row).parentElement?.closest("details")?.querySelector("summary")?.focus();
  else return;
  event.preventDefault();
});

offerPane(pane, { key: "e", description: "Show or hide the files", fill: show });
