// Puts blame beside code that is already showing. Without this script, its link loads a page that has the strip.

import { forEachChunk, isPartial, onChunk, source } from "./chunks.js";
import { make } from "./dom.js";
import { afterFirstScreen, onPlainClick } from "./elements.js";
import { onKey } from "./keys.js";
import { address } from "./parts.js";
import { menuItem, offerCard, openMenu } from "./popups.js";

/** Set while the reader wants blame, so that it is already there in the next file. */
const BLAME_IS_ON = "symtrail.blame";

/** @typedef {{ lines: number, first: string, rest: string }} StripRun */

/** @type {string[]} The markup for each line. */
let cells = [];

/** @param {HTMLElement} chunk @param {HTMLAnchorElement[]} numbers */
function addCells(chunk, numbers) {
  if (cells.length === 0 || chunk.querySelector(".blame")) return;
  const first = Number(numbers[0].name) - 1;
  const made = [...make("div", { innerHTML: cells.slice(first, first + numbers.length).join("") }).children];
  made.forEach((cell, index) => numbers[index].after(cell));
}

/** @param {boolean} isShown */
function showNotice(isShown) {
  document.querySelector(".blame-notice")?.toggleAttribute("hidden", !isShown);
}

/** @param {AbortSignal} signal */
async function fetchCells(signal) {
  const answer = /** @type {{ runs?: StripRun[], notice?: string, message?: string }} */ (await (await fetch(address({ a: "json" }), { signal })).json());
  const notice = answer.message ?? answer.notice;
  document.querySelector(".blame-notice")?.remove();
  if (notice) source.before(make("p", { className: "notice warning blame-notice" }, notice));
  if (!answer.runs) return;
  cells = answer.runs.flatMap((run) => Array(run.lines).fill(run.rest).fill(run.first, 0, 1));
  forEachChunk(addCells);
}

/**
 * Reads the title that OpenGrok's clients read, and takes it off so that the browser shows no second popup.
 * @param {HTMLAnchorElement} cell
 */
function describe(cell) {
  const title = (cell.dataset.title ??= cell.title);
  cell.removeAttribute("title");
  const part = (/** @type {string} */ name) => new RegExp(`^${name}: (.*)`, "m").exec(title)?.[1] ?? "";
  const facts = [cell.textContent, part("user"), part("date")].map((fact) => make("span", {}, fact));
  return [make("p", { className: "comment" }, make("b", {}, part("summary"))), make("p", { className: "facts" }, ...facts)];
}

/** @param {HTMLAnchorElement} cell */
function offerSteps(cell) {
  // Only the first cell of a run links to the file before it. The page there fetches its own strip, after its code.
  let line = Number(cell.parentElement?.previousElementSibling?.textContent);
  const markupAt = (/** @type {number} */ at) => cells[at - 1] ?? source.querySelector(`[name="${at}"] + .blame`)?.outerHTML;
  while (markupAt(line)?.includes('tabindex="-1"')) line -= 1;
  const step = make("div", { innerHTML: markupAt(line) }).querySelector(".before");
  const before = step?.getAttribute("href")?.replace("&a=true", "");
  const items = [
    ...(cell.href ? [menuItem("Show the commit", cell.href)] : []),
    ...(before ? [menuItem("The file before this change", before)] : []),
  ];
  return openMenu(cell, items, Promise.resolve({ items: [], about: describe(cell) }));
}

/** @param {HTMLElement} toggle */
function offerBlame(toggle) {
  let fetching = new AbortController();
  const isInPage = new URLSearchParams(location.search).get("a") === "true";
  let isOn = false;
  const show = async () => {
    isOn = true;
    localStorage.setItem(BLAME_IS_ON, "true");
    source.classList.remove("unblamed");
    showNotice(true);
    if (cells.length === 0 && (!isInPage || isPartial)) {
      const { signal } = (fetching = new AbortController());
      toggle.textContent = "Blaming…";
      await afterFirstScreen();
      await fetchCells(signal).catch(() => signal.aborted || (isOn = false));
    }
    toggle.textContent = isOn ? "Hide blame" : "Blame";
  };
  const hide = () => {
    isOn = false;
    localStorage.removeItem(BLAME_IS_ON);
    fetching.abort();
    source.classList.add("unblamed");
    showNotice(false);
    const url = new URL(location.href);
    url.searchParams.delete("a");
    history.replaceState(history.state, "", url);
    toggle.textContent = "Blame";
  };
  onPlainClick(toggle, "a", () => (isOn ? hide() : show()));
  onKey("b", () => toggle.click(), "Show or hide blame");
  onChunk(addCells);
  offerCard(".blame .r", describe);
  onPlainClick(source, ".blame .r", offerSteps);
  if (isInPage || localStorage.getItem(BLAME_IS_ON)) show();
}

const toggle = document.getElementById("blame-toggle");
if (toggle) offerBlame(toggle);
