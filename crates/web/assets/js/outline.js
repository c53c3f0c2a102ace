// The outline beside the code, which follows the scroll.

import { showInBatches } from "./batches.js";
import { needLine, topEdge, topLine } from "./chunks.js";
import { make, one } from "./dom.js";
import { onPlainClick, onViewChange } from "./elements.js";
import { offerPane, revealRow } from "./panes.js";
import { loadOutline } from "./parts.js";
import { chosenLines, goToLine } from "./place.js";

/** @typedef {import("./parts.js").OutlineRow} Row */

const MAX_INDENT = 5;

/** The line that counts as being read is this far below the top. */
const READING_LINES = 4;

const pane = one("#outline-pane");
const list = one("#outline-rows");
const filter = /** @type {HTMLInputElement} */ (one("#outline-filter"));

/** @type {Row[]} Those that pass the filter. */
let rows = [];

/** @type {Map<Row, HTMLElement>} */
const links = new Map();

/** @param {Row} row */
function render(row) {
  const title = `${row.name}: ${row.kind}${row.is_definition ? "" : " declaration"}, line ${row.line}`;
  const link = make("a", { href: `#${row.line}`, title, className: row.is_definition ? "" : "declared" });
  // The end of a long name tells it from its neighbours, so its scope is what gets cut.
  const scope = /^.*::/.exec(row.name)?.[0] ?? "";
  link.append(make("i", {}, scope), make("span", {}, row.name.slice(scope.length)));
  Object.assign(link.dataset, { kind: row.kind, letter: row.kind[0] });
  link.style.setProperty("--depth", String(filter.value ? 0 : Math.min(row.depth, MAX_INDENT)));
  links.set(row, link);
  return link;
}

/** @param {number} around */
function showRows(around = 0) {
  links.clear();
  showInBatches(list, rows, render, around);
}

async function fill() {
  const outline = await loadOutline();
  const words = filter.value.toLowerCase().split(/\s+/);
  rows = (outline?.rows ?? []).filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
  showRows();
  list.scrollTop = 0;
  pane.querySelector("p")?.remove();
  const remarks = [
    !outline && "The outline could not be loaded.",
    outline?.is_complete === false && `Only the first ${outline.rows.length.toLocaleString("en")} symbols are listed.`,
    rows.length === 0 && (outline?.rows.length ? "No symbol matches." : "This file defines no symbols."),
  ];
  const remark = remarks.find(Boolean);
  if (remark) list.before(make("p", { className: "quiet" }, remark));
  await follow();
}

async function readingLine() {
  const [top, chosen] = [topLine(), chosenLines()?.first ?? 0];
  const y = chosen >= top && chosen < top + 200 ? (await needLine(chosen))?.getBoundingClientRect().top : undefined;
  return y !== undefined && y >= topEdge() && y < innerHeight ? chosen : top + READING_LINES;
}

async function follow() {
  if (rows.length === 0 || !pane.checkVisibility()) return;
  const line = await readingLine();
  const started = rows.filter((row) => row.line <= line);
  const row = started.filter((row) => row.last_line >= line && row.kind !== "namespace").at(-1) ?? started.at(-1);
  const current = list.querySelector("[aria-current]");
  if (filter.value || (row && links.get(row) === current)) return;
  current?.removeAttribute("aria-current");
  if (row && !links.has(row)) showRows(rows.indexOf(row));
  const link = row && links.get(row);
  if (!link) return;
  link.ariaCurrent = "location";
  revealRow(list, link);
}

filter.addEventListener("input", fill);
onPlainClick(list, "a", (link) => goToLine(Number(link.hash.slice(1))));
onViewChange(follow);
addEventListener("hashchange", () => requestAnimationFrame(follow));
offerPane(pane, { key: "o", description: "Show or hide the outline", fill });
