// The panel below the code. It shows a navigation page, such as References, and stays as it was while its rows are
// followed, also into other files and back.

import { make, one } from "./dom.js";
import { afterFirstScreen, onPlainClick } from "./elements.js";
import { enterList } from "./lists.js";
import { revealRow } from "./panes.js";
import { address } from "./parts.js";
import { goToLine, remember } from "./place.js";
import { completeAnswer, fetchAnswer } from "./whole-answer.js";

/** @typedef {{ url: string, row: number, scroll: number }} PanelState */

/** Carries the state to the page that a row leads to. */
const HANDOVER = "symtrail.panel";

const rows = make("div", { className: "answer" });
const asPage = make("a", {}, "Open as a page");
const closer = make("button", { className: "plain", ariaLabel: "Close the panel", title: "Close (Escape)" }, "✕");
const top = make("div", { className: "answer-top" });
const panel = make("section", { id: "answer-panel", ariaLabel: "Answers", hidden: true }, top, rows);
rows.dataset.list = "a.s";
one("main").append(panel);

let asking = new AbortController();

/** @type {Element | null} */
let opener = null;

/** @param {HTMLElement} page */
function show(page) {
  top.replaceChildren(...page.querySelectorAll(".heading, .tabs, .narrowing"), asPage, closer);
  for (const file of page.querySelectorAll(".dir.file")) file.setAttribute("title", file.textContent);
  const { scrollTop } = rows;
  rows.replaceChildren(...page.childNodes);
  rows.scrollTop = scrollTop;
}

/**
 * @param {URL} url
 * @param {PanelState} [state] How the panel was left.
 */
export async function showAnswer(url, state) {
  asking.abort();
  const own = (asking = new AbortController());
  if (!panel.contains(document.activeElement)) opener = document.activeElement;
  asPage.href = url.href;
  panel.hidden = false;
  document.body.classList.add("has-answer");
  top.replaceChildren(asPage, closer);
  rows.replaceChildren(make("p", { className: "quiet", role: "status" }, "Looking…"));
  if (opener instanceof HTMLElement && !state) keepAbovePanel(opener);
  // Without the panel, the page could not scroll far enough for a line near the file's end.
  const picked = /** @type {HTMLElement | null} */ (document.querySelector("#src .picked"));
  if (state && picked && picked.getBoundingClientRect().top < innerHeight) keepAbovePanel(picked);
  remember({ panel: state ?? { url: url.href, row: -1, scroll: 0 } });
  const failure = (/** @type {Error} */ { message }) =>
    make("div", {}, make("p", { className: "notice warning" }, `There is no answer: ${message}`));
  const asked = new URL(url);
  // The row that the reader left may lie past the first ones.
  if (state) asked.searchParams.set("all", "true");
  const page = await fetchAnswer(asked, own.signal).catch(failure);
  if (own.signal.aborted) return;
  show(page);
  rows.scrollTop = state?.scroll ?? 0;
  const current = rows.querySelectorAll("a.s")[state?.row ?? -1];
  if (current instanceof HTMLElement) {
    markCurrent(current);
    revealRow(rows, current);
    current.focus({ preventScroll: true });
  } else if (!state && !enterList(rows)) {
    closer.focus();
  }
  completeAnswer(rows, show, own.signal);
}

/** @param {HTMLElement} name */
function keepAbovePanel(name) {
  const covered = name.getBoundingClientRect().bottom - panel.getBoundingClientRect().top;
  if (covered > 0 && name.closest("#src")) scrollBy(0, covered + 2 * name.offsetHeight);
}

/** @param {HTMLElement} row */
function markCurrent(row) {
  rows.querySelector("[aria-current]")?.removeAttribute("aria-current");
  row.ariaCurrent = "location";
}

function close() {
  asking.abort();
  if (panel.contains(document.activeElement) && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  panel.hidden = true;
  document.body.classList.remove("has-answer");
  remember({ panel: null });
}

onPlainClick(top, ".tabs a", (tab) => tab.pathname === asPage.pathname && showAnswer(new URL(tab.href)));
onPlainClick(top, ".narrowing a", (link) => showAnswer(new URL(link.href)));
top.addEventListener("submit", (event) => {
  event.preventDefault();
  const url = new URL(asPage.href);
  const fields = [...new FormData(/** @type {HTMLFormElement} */ (event.target))];
  url.search = String(new URLSearchParams(fields.map(([name, value]) => [name, String(value)])));
  showAnswer(url);
});
onPlainClick(rows, "a.s", (row) => {
  markCurrent(row);
  const state = { url: asPage.href, row: [...rows.querySelectorAll("a.s")].indexOf(row), scroll: rows.scrollTop };
  remember({ panel: state });
  if (row.pathname + row.search === address().pathname + address().search) return goToLine(Number(row.hash.slice(1)));
  sessionStorage.setItem(HANDOVER, JSON.stringify({ to: row.href, state }));
  return false;
});
closer.addEventListener("click", close);
// Before the menu closes, so that one Escape closes one thing.
const isBusy = () => document.querySelector(":popover-open, dialog[open], main[inert], .drawn, input:focus");
addEventListener("keydown", ({ key }) => key === "Escape" && !panel.hidden && !isBusy() && close(), { capture: true });

const handover = JSON.parse(sessionStorage.getItem(HANDOVER) ?? "null");
sessionStorage.removeItem(HANDOVER);
/** @type {PanelState | undefined} */
const left = handover?.to === location.href ? handover.state : history.state?.panel;
if (left) afterFirstScreen().then(() => showAnswer(new URL(left.url), left));
