// A commit or a diff: keys that go from one change or file to the next, and unfolding that keeps the reader's place.

import { onPlainClick } from "./elements.js";
import { onKey } from "./keys.js";

const CHANGED = ":has(> :is(.added, .removed))";

/**
 * Moves the focus to the nearest match after it or before it. With the focus out of sight, it starts from the screen.
 * @param {string} selector
 * @param {1 | -1} direction
 */
function step(selector, direction) {
  const topOf = (/** @type {Element} */ element) => element.getBoundingClientRect().top;
  const focused = document.activeElement?.closest(".diff tr, .changed-file");
  const from = focused && topOf(focused) >= 0 && topOf(focused) < innerHeight ? topOf(focused) : 0;
  const ahead = [...document.querySelectorAll(selector)].filter((stop) => (topOf(stop) - from) * direction > 1);
  const next = /** @type {HTMLElement | undefined} */ (ahead.at(direction > 0 ? 0 : -1));
  if (!next) return;
  next.tabIndex = -1;
  next.focus({ preventScroll: true });
  next.scrollIntoView();
}

const CHANGES = `.diff tr${CHANGED}:not(tr${CHANGED} + tr)`;
onKey("n", () => step(CHANGES, 1), "Next change");
onKey("p", () => step(CHANGES, -1), "Previous change");
if (document.querySelector(".changed-file, #commits")) {
  onKey("N", () => step(".changed-file", 1), "Next file");
  onKey("P", () => step(".changed-file", -1), "Previous file");
}

/**
 * Shows all the lines, with the first hidden one where its link was.
 * @param {HTMLAnchorElement} link
 */
async function unfold(link) {
  const html = await fetch(link.href).then((reply) => reply.text()).catch(() => "");
  const main = new DOMParser().parseFromString(html, "text/html").querySelector("main:has(#difftable)");
  if (!main) return location.assign(link.href);
  const { top } = link.getBoundingClientRect();
  history.replaceState(history.state, "", link.href);
  document.querySelector("main")?.replaceChildren(...main.childNodes);
  scrollBy(0, (document.querySelector(link.hash)?.getBoundingClientRect().top ?? top) - top);
}

onPlainClick(document.body, ".diff .gap a", unfold);
