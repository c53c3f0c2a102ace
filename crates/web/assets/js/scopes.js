// Pins the first lines of the definitions that hold the top of the view.

import { copyOfLine, topLine } from "./chunks.js";
import { make, one } from "./dom.js";
import { onPlainClick, onViewChange } from "./elements.js";
import { loadOutline } from "./parts.js";
import { goToLine } from "./place.js";

const MAX_PINNED = 4;

const holder = one("#pinned-scopes > div");
let pinned = "";

/** @param {number} line */
async function pin(line) {
  const text = await copyOfLine(line);
  for (const link of text.querySelectorAll("a")) {
    link.replaceWith(make(link.dataset.definitionPlace ? "b" : "span", {}, ...link.childNodes));
  }
  return make("a", { href: `#${line}` }, make("span", { className: "pinned-number" }, String(line)), text);
}

async function update() {
  const rows = (await loadOutline())?.rows ?? [];
  const top = topLine();
  /** @type {number[]} */
  const lines = [];
  for (const { line, last_line, kind } of rows) {
    // Each pin covers a line, and the next is judged by the line below it.
    const covered = top + Math.min(lines.length, MAX_PINNED - 1);
    if (line >= covered) break;
    if (last_line > covered && kind !== "namespace" && line !== lines.at(-1)) lines.push(line);
  }
  const wanted = lines.slice(-MAX_PINNED);
  if (pinned === wanted.join()) return;
  pinned = wanted.join();
  const pins = await Promise.all(wanted.map(pin));
  if (pinned === wanted.join()) holder.replaceChildren(...pins);
}

onPlainClick(holder, "a", (link) => goToLine(Number(link.hash.slice(1))));
onViewChange(update);
