// Keeps the progress bar moving until the work ends.

import { BASE, one } from "./dom.js";
import { box } from "./search-box.js";

const POLL_MILLISECONDS = 500;

/** Clang may run for hours. */
const SLOW_POLL_MILLISECONDS = 2000;

/** @typedef {{ label: string, percent: number | null, has_all_text: boolean }} Indexing */

/** @param {HTMLElement} banner */
export async function followIndexing(banner) {
  const bar = /** @type {HTMLProgressElement} */ (one("#indexing progress"));
  let hasAllText = "hasAllText" in banner.dataset;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, hasAllText ? SLOW_POLL_MILLISECONDS : POLL_MILLISECONDS));
    const reply = await fetch(`${BASE}/api/progress`);
    if (!reply.ok) continue;
    const indexing = /** @type {Indexing | null} */ (await reply.json());
    const hadAllText = hasAllText;
    hasAllText = indexing?.has_all_text ?? true;
    if (hasAllText && !hadAllText) showNewText();
    if (!indexing) return;
    if (one("#indexing span").textContent !== indexing.label) one("#indexing span").textContent = indexing.label;
    if (indexing.percent === null) bar.removeAttribute("value");
    else bar.value = indexing.percent;
  }
}

/** These pages depend on the index. A file page does not, and its reader keeps their place. */
function showNewText() {
  if (box.value !== box.defaultValue) box.dispatchEvent(new Event("input"));
  else if (document.querySelector("main :is(#results, #more, .home, .status-page)") && !document.querySelector("dialog")) location.reload();
}
