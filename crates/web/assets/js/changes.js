// Keys for a commit or a diff: from one change to the next, and from one file to the next.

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
if (document.querySelector(".changed-file")) {
  onKey("N", () => step(".changed-file", 1), "Next file");
  onKey("P", () => step(".changed-file", -1), "Previous file");
}
