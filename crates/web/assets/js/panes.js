// The panes beside the code. In a wide window they are columns, and whether each shows is remembered. In a narrow
// one they are drawers, which start shut.

import { one } from "./dom.js";
import { afterFirstScreen, onPlainClick } from "./elements.js";
import { onKey } from "./keys.js";

const root = document.documentElement;
const narrow = matchMedia("(width < 64rem)");

/** @param {string} word */
export const hasLayout = (word) => (root.dataset.layout ?? "").split(" ").includes(word);

/** @param {string} word One of those that `layout.js` restores. */
export function toggleLayout(word) {
  const others = (root.dataset.layout ?? "").split(" ").filter((other) => other && other !== word);
  root.dataset.layout = (hasLayout(word) ? others : [...others, word]).join(" ");
  localStorage.setItem("symtrail.layout", root.dataset.layout);
}

/**
 * @param {HTMLElement} pane
 * @param {{ key: string, description: string, fill: () => Promise<void> }} options `fill` runs when it first shows.
 */
export function offerPane(pane, { key, description, fill }) {
  const button = one(`[aria-controls="${pane.id}"]`);
  const isShown = () => (narrow.matches ? pane.classList.contains("drawn") : !hasLayout(`no-${pane.id}`));
  /** @type {Promise<void> | undefined} */
  let filled;
  const update = () => {
    button.ariaExpanded = String(isShown());
    return isShown() && (filled ??= afterFirstScreen().then(fill));
  };
  const shut = () => {
    if (!pane.classList.contains("drawn")) return;
    if (pane.contains(document.activeElement)) button.focus({ preventScroll: true });
    pane.classList.remove("drawn");
    update();
  };
  button.addEventListener("click", async () => {
    if (narrow.matches) pane.classList.toggle("drawn");
    else toggleLayout(`no-${pane.id}`);
    dispatchEvent(new Event("resize"));
    await update();
    // A field would call up a phone's keyboard.
    const first = pane.querySelector(narrow.matches ? "[aria-current], a" : "input, [aria-current]");
    if (isShown() && first instanceof HTMLElement) first.focus({ preventScroll: true });
  });
  onKey(key, () => button.click(), description);
  onPlainClick(pane, "a", () => (shut(), false));
  addEventListener("pointerdown", (event) => [pane, button].some((part) => event.composedPath().includes(part)) || shut());
  addEventListener("keydown", (event) => event.key === "Escape" && shut());
  narrow.addEventListener("change", update);
  update();
}

/**
 * Scrolls a list, and not the page, until a row shows.
 * @param {HTMLElement} list
 * @param {Element} row
 */
export function revealRow(list, row) {
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 3;
}
