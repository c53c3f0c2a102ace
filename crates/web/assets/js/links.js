// Marks the names that take resolving to tell apart. That is costly, so it is asked only of the lines that the reader
// rests on.

import { chunksInView, firstLineOf, lastLineOf } from "./chunks.js";
import { onRest } from "./elements.js";
import { fetchPart } from "./parts.js";

/** @typedef {{ several: string[], unreferenced: string[], complete: boolean }} Links */

const REST_MILLISECONDS = 600;

/** @type {WeakSet<HTMLElement>} */
const judged = new WeakSet();

/** @param {HTMLElement} chunk */
async function judge(chunk) {
  judged.add(chunk);
  const reply = await fetchPart({ links: "json", line: firstLineOf(chunk), last: lastLineOf(chunk) });
  const links = /** @type {Links} */ (await reply.json());
  for (const place of links.several) chunk.querySelector(`[href="?def=${place}"]`)?.classList.add("several");
  for (const place of links.unreferenced) chunk.querySelector(`[href="?refs=${place}"]`)?.setAttribute("data-unused", "");
  const label = document.querySelector("#link-legend summary");
  if (label && !links.complete) label.textContent = "Links (some names were not judged in time)";
}

const offer = document.getElementById("judge-links");
if (offer) {
  offer.hidden = true;
  onRest(REST_MILLISECONDS, () => {
    for (const chunk of chunksInView().filter((chunk) => !judged.has(chunk))) judge(chunk).catch(() => judged.delete(chunk));
  });
}
