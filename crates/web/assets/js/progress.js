// Keeps the progress bar moving until the work ends.

import { BASE, one } from "./dom.js";
import { box } from "./search-box.js";

const POLL_MILLISECONDS = 500;

/** Clang may run for hours. */
const SLOW_POLL_MILLISECONDS = 2000;

/** The event that says that every page which was fetched until now may lack results. */
export const NEW_TEXT = "symtrail:new-text";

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
async function showNewText() {
  dispatchEvent(new Event(NEW_TEXT));
  if (box.value !== box.defaultValue) return box.dispatchEvent(new Event("input"));
  if (!document.querySelector("main :is(#results, #more, .home, .status-page)")) return;
  const address = location.href;
  const html = await fetch(address).then((reply) => reply.text()).catch(() => "");
  const content = new DOMParser().parseFromString(html, "text/html").querySelector("main");
  if (!content || location.href !== address) return;
  // The reader may be filling in a form.
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const fields = [...one("main").querySelectorAll("form.advanced, #project-filter")];
  for (const field of fields) content.querySelector(field.id ? `#${field.id}` : "form.advanced")?.replaceWith(field);
  one("main").replaceChildren(...content.childNodes);
  focused.focus({ preventScroll: true });
  document.getElementById("project-filter")?.dispatchEvent(new Event("input", { bubbles: true }));
}
