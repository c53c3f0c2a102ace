// The reader's place: the lines that the address names, and where each entry of the history was scrolled to.

import { fillView, forEachChunk, lineCount, needLine, onChunk, source, topEdge, topLine } from "./chunks.js";
import { holdFirstScreen, linkOf, onRest, say } from "./elements.js";
import { loadOutline, PAGE } from "./parts.js";

/** @typedef {{ first: number, last: number }} Lines */

/** How far down the window a line is shown. */
const SHARE_ABOVE = 0.3;

const REST_MILLISECONDS = 300;

/** @type {Lines | null} */
let chosen = null;

/** Counts the moves, so that a slow one yields to the next. */
let moves = 0;
let isMoving = false;

export const chosenLines = () => chosen;

const isShowing = () => location.pathname === PAGE.pathname;

/** @param {Lines} lines */
export const written = ({ first, last }) => (first === last ? `${first}` : `${first}-${last}`);

/**
 * What `12`, `12-20`, `L12-L20` or the name of a symbol stands for.
 * @param {string} text
 * @returns {Promise<Lines | null>}
 */
export async function linesNamed(text) {
  const numbers = /^L?(\d+)(?:-L?(\d+))?$/.exec(text);
  if (numbers) {
    const ends = [numbers[1], numbers[2] ?? numbers[1]].map((end) => Math.max(1, Math.min(lineCount, Number(end))));
    return { first: Math.min(...ends), last: Math.max(...ends) };
  }
  const rows = text ? ((await loadOutline())?.rows ?? []) : [];
  const named = rows.filter(({ name }) => name === text || name.endsWith(`::${text}`) || name.endsWith(`.${text}`));
  const row = named.find((row) => row.is_definition) ?? named[0];
  return row ? { first: row.line, last: row.line } : null;
}

/** @param {HTMLElement} chunk @param {HTMLAnchorElement[]} numbers */
function markChosen(chunk, numbers) {
  chunk.querySelectorAll(".picked, .past-picked").forEach((number) => number.classList.remove("picked", "past-picked"));
  if (!chosen) return;
  const start = Number(numbers[0].name);
  const picked = numbers.slice(Math.max(0, chosen.first - start), Math.max(0, chosen.last - start + 1));
  picked.forEach((number) => number.classList.add("picked"));
  if (picked.length > 0) numbers[chosen.last - start + 1]?.classList.add("past-picked");
}

/** @param {Lines | null} lines */
function choose(lines) {
  chosen = lines;
  forEachChunk(markChosen);
  // The address may have changed without the browser saying so.
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * Adds to what this entry of the history remembers.
 * @param {object} more
 */
export function remember(more) {
  if (isShowing()) history.replaceState({ ...history.state, ...more }, "");
}

function rememberPlace() {
  if (isMoving) return;
  const line = topLine();
  const y = source.querySelector(`a[name="${line}"]`)?.getBoundingClientRect().top ?? topEdge();
  remember({ place: { line, y } });
}

function fragment() {
  return new URLSearchParams(`name=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("name") ?? "";
}

/** Shows what the address names, or the place at which the reader left it. */
async function follow() {
  if (!isShowing()) return;
  const move = ++moves;
  isMoving = true;
  const asked = new URLSearchParams(location.search);
  const lines = await linesNamed(fragment() || (asked.get("line") ?? asked.get("h") ?? asked.get("fi") ?? ""));
  const place = history.state?.place ?? (lines && { line: lines.first, y: innerHeight * SHARE_ABOVE });
  const number = place && (await needLine(place.line));
  if (move !== moves) return;
  isMoving = false;
  choose(lines);
  if (!number) return;
  scrollBy(0, number.getBoundingClientRect().top - place.y);
  fillView();
}

/**
 * Goes to some lines as a link would, so that Back returns.
 * @param {Lines} lines
 */
export async function goTo(lines) {
  rememberPlace();
  history.pushState({ ...history.state, place: null }, "", `#${written(lines)}`);
  source.scrollLeft = 0;
  await follow();
}

/** @param {number} line */
export const goToLine = (line) => goTo({ first: line, last: line });

source.addEventListener("click", (event) => {
  const number = linkOf(event, ".l, .hl");
  if (!number || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const line = Number(number.name);
  const from = event.shiftKey && chosen ? (line < chosen.first ? chosen.last : chosen.first) : line;
  const lines = { first: Math.min(from, line), last: Math.max(from, line) };
  history.replaceState(history.state, "", `#${written(lines)}`);
  choose(lines);
});
// A shift-click would also select text.
source.addEventListener("mousedown", (event) => event.shiftKey && linkOf(event, ".l, .hl") && event.preventDefault());

// The browser cannot restore a place whose lines are not in the page yet.
history.scrollRestoration = "manual";
addEventListener("popstate", follow);
addEventListener("click", rememberPlace, { capture: true });
onRest(REST_MILLISECONDS, rememberPlace);
onChunk(markChosen);
holdFirstScreen(follow().catch((error) => say(error.message)));
