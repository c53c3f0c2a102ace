// Completes the term at the caret of the search box.

import { BASE, make, oneAtATime } from "./dom.js";
import { isClaimed } from "./keys.js";
import { Listbox } from "./listbox.js";
import { enterList } from "./lists.js";
import { box, projectChoice } from "./search-box.js";

/** @typedef {{ text: string, detail: string }} Completion */

const MOST_COMPLETIONS = 8;

/** The server refuses a far longer term, and no name is this long. */
const MAX_TERM_CHARS = 200;

const list = new Listbox(box, "completions", "Completions");
list.element.className = "popup";
box.after(list.element);

/** Counts the changes, so that a late answer is not shown. */
let changes = 0;

function close() {
  changes++;
  list.show([]);
}

/** The term that ends at the caret, less any `(` or `-` before it. Quotes and regexes are not completed. */
function termAtCaret() {
  const end = box.selectionEnd ?? 0;
  const [before, after] = [box.value.slice(0, end), box.value.slice(end)];
  const text = before.slice(before.search(/\S*$/)).replace(/^[(-]+/, "");
  const isQuoted = before.replace(/\\./g, "").split('"').length % 2 === 0;
  const isPlain = /^[\p{L}_][^"()]*$/u.test(text) && text.length <= MAX_TERM_CHARS && /^($|[\s)])/.test(after);
  return isPlain && !isQuoted ? { text, start: end - text.length, end } : null;
}

/** @param {string} text */
function accept(text) {
  const term = termAtCaret();
  if (!term) return;
  box.setRangeText(text, term.start, term.end, "end");
  box.dispatchEvent(new Event("input"));
  // A field wants its value, and a folder what lies in it.
  if (!/[:/]$/.test(text)) close();
}

/** @param {Completion} completion */
function option({ text, detail }) {
  return make("div", { onclick: () => accept(text) }, make("code", {}, text), " ", make("span", {}, detail));
}

const complete = oneAtATime(async (/** @type {number} */ change) => {
  const term = termAtCaret();
  if (!term || change !== changes) return;
  const asked = new URLSearchParams({ term: term.text, project: projectChoice.value, limit: `${MOST_COMPLETIONS}` });
  const reply = await fetch(`${BASE}/api/complete?${asked}`).then((reply) => reply.json()).catch(() => ({}));
  if (change !== changes) return;
  const completions = /** @type {Completion[]} */ (reply.completions ?? []);
  // Once a word is whole, the list would only cover its results.
  const isWhole = !term.text.includes(":") && completions.some(({ text }) => text === term.text);
  const others = completions.filter(({ text }) => text !== term.text && (!isWhole || text.endsWith(":")));
  list.element.style.setProperty("--column", `${term.start}`);
  list.show(others.map(option));
});

box.addEventListener("input", (event) => {
  list.moveTo(-1);
  if (!termAtCaret() || document.activeElement !== box) close();
  else if (!(event instanceof InputEvent && event.isComposing)) complete(++changes);
});

box.addEventListener("keydown", (event) => {
  if (isClaimed(event) || event.shiftKey) return;
  if (event.key === "ArrowDown" && list.at + 1 < list.count) list.moveTo(list.at + 1);
  else if (event.key === "ArrowDown") enterList();
  else if (event.key === "ArrowUp" && list.count > 0) list.moveTo(list.at < 0 ? list.count - 1 : list.at - 1);
  else if (["Enter", "Tab"].includes(event.key) && list.active) list.active.click();
  else if (event.key === "Escape" && list.count > 0) close();
  else return ["Enter", "Escape", "ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key) && close();
  event.preventDefault();
});

box.addEventListener("blur", close);
box.addEventListener("click", close);
addEventListener("popstate", close);
