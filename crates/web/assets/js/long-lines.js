// Unfolds the rest of a line that was cut, as wrapped stretches that load when they come into view.

import { source } from "./chunks.js";
import { make } from "./dom.js";
import { onPlainClick } from "./elements.js";
import { fetchPart } from "./parts.js";

/** What the server gives at a time. */
const STRETCH_BYTES = 32 << 10;

/** For one click, so that the page stays within the height that a browser can lay out. */
const MAX_STRETCHES = 512;

const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) load(/** @type {HTMLElement} */ (target));
}, { rootMargin: "50%" });

/** @param {HTMLElement} stretch */
async function load(stretch) {
  watcher.unobserve(stretch);
  try {
    const { line = "", column = "" } = stretch.dataset;
    stretch.innerHTML = await (await fetchPart({ part: "rest", line, column })).text();
  } catch (error) {
    stretch.textContent = `This part could not be loaded (${error}).`;
  }
}

onPlainClick(source, "a.cut.more", (cut) => {
  const asked = new URL(cut.href);
  const [line, column, bytes] = [asked.searchParams.get("line"), Number(asked.searchParams.get("column")), Number(cut.dataset.bytes)];
  const count = Math.min(MAX_STRETCHES, Math.ceil(bytes / STRETCH_BYTES));
  for (let index = 0; index < count; index++) {
    const stretch = make("span", { className: "stretch" });
    Object.assign(stretch.dataset, { line, column: column + index * STRETCH_BYTES });
    cut.before(stretch);
    watcher.observe(stretch);
  }
  const unfolded = count * STRETCH_BYTES;
  if (unfolded >= bytes) return cut.remove();
  asked.searchParams.set("column", String(column + unfolded));
  Object.assign(cut, { href: asked.href, textContent: "More of this line" }).dataset.bytes = String(bytes - unfolded);
});
