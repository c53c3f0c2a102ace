// Conveniences only: every page works without this script.

import { onKey } from "./keys.js";
import "./lists.js";

const POLL_MILLISECONDS = 500;

/** @typedef {{ label: string, percent: number | null }} Indexing */

/**
 * Keeps the progress bar moving until indexing ends.
 * @param {HTMLElement} banner
 */
async function followIndexing(banner) {
  const bar = banner.querySelector("progress");
  const label = banner.querySelector("span");
  if (!bar || !label) return;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    const reply = await fetch(`${document.body.dataset.base}/api/progress`);
    const indexing = /** @type {Indexing | null} */ (await reply.json());
    if (!indexing) break;
    label.textContent = indexing.label;
    if (indexing.percent === null) bar.removeAttribute("value");
    else bar.value = indexing.percent;
  }
  const box = document.querySelector("input");
  const isTyping = box?.value !== box?.defaultValue;
  // These pages depend on the index. A file page does not, and its reader keeps their place.
  if (document.querySelector("#results, #more, .home") && !isTyping) location.reload();
  else banner.remove();
}

onKey("/", () => {
  const box = document.querySelector("input");
  box?.focus();
  box?.select();
}, "Search");

const banner = document.getElementById("indexing");
if (banner) followIndexing(banner).catch(() => banner.remove());
