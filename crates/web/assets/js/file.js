// The file page. `place.js` shows the asked line; these add what surrounds it.

import "./blame.js";
import "./copy.js";
import "./links.js";
import "./long-lines.js";
import "./outline.js";
import "./permalink.js";
import "./scopes.js";

import { isPartial, lineCount, needLine, topEdge, topLine } from "./chunks.js";
import { make, one } from "./dom.js";
import { say } from "./elements.js";
import { onKey } from "./keys.js";
import { highlightedName, quoted, searchAddress } from "./names.js";
import { hasLayout, toggleLayout } from "./panes.js";
import { address, PAGE } from "./parts.js";
import { goTo, linesNamed } from "./place.js";

/**
 * Asks for one line of text.
 * @param {string} label
 * @param {string} value
 * @param {(answer: string) => void} act
 */
function ask(label, value, act) {
  const field = make("input", { value, spellcheck: false, required: true });
  field.setAttribute("autocomplete", "off");
  const form = make("form", { method: "dialog" }, make("label", {}, label, field));
  const dialog = document.body.appendChild(make("dialog", { className: "asking", ariaLabel: label }, form));
  dialog.setAttribute("closedby", "any");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.close();
    act(field.value.trim());
  });
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
  field.select();
}

/** @param {string} answer */
async function goToNamed(answer) {
  const lines = await linesNamed(answer);
  if (!lines) return say(`This file has no line or symbol ${answer}.`);
  await goTo(lines);
  // Tab then goes on to that line's names.
  (await needLine(lines.first))?.focus({ preventScroll: true });
}

/** The first line of the selection, or else the name that was clicked, as a query. */
function selectedQuery() {
  const text = String(getSelection()).trim().split("\n")[0].trim() || highlightedName();
  return text && quoted(text);
}

function searchSelection() {
  if (selectedQuery()) location.assign(searchAddress(selectedQuery()));
  else say("Select some text, or click a name, to search for it.");
}

/** @param {string} query */
function searchFile(query) {
  const base = document.body.dataset.base ?? "";
  location.assign(`${base}/more${PAGE.pathname.slice(`${base}/xref`.length)}${address({ query }).search}`);
}

async function showEnd() {
  (await needLine(lineCount))?.scrollIntoView();
  // The browser lays a chunk out only once it is in view.
  for (let height = 0; height !== document.documentElement.scrollHeight; ) {
    height = document.documentElement.scrollHeight;
    scrollTo(0, height);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  }
}

const wrapButton = one("#wrap-lines");

async function toggleWrap() {
  const number = await needLine(topLine());
  const y = number?.getBoundingClientRect().top ?? topEdge();
  toggleLayout("wrapped");
  wrapButton.ariaPressed = String(hasLayout("wrapped"));
  if (number) scrollBy(0, number.getBoundingClientRect().top - y);
}

wrapButton.ariaPressed = String(hasLayout("wrapped"));
wrapButton.addEventListener("click", toggleWrap);
onKey("w", toggleWrap, "Wrap long lines, or stop");
onKey("l", () => ask(`Go to a line (1 to ${lineCount}), a range or a symbol`, "", goToNamed), "Go to a line or a symbol");
onKey("s", searchSelection, "Search for the selected text");
// The height of a big file is only reckoned until its last lines have come, and wrapping makes those taller.
if (isPartial) onKey("End", showEnd);
onKey("f", () => ask("List the matching lines of this file", selectedQuery(), searchFile), "Search this file");
