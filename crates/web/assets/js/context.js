// Unfolds the lines above and below a row of results.

import { BASE, make } from "./dom.js";

const LINES_AT_A_TIME = 4;

/** The rows of search results and of "Lines Matching". */
const ROWS = ":is(#results, #more) .row";

/** @param {Element | null} row */
const lineOf = (row) => Number(row?.querySelector(":scope > a.s > .l")?.textContent ?? NaN);

/**
 * Adds lines at one end of the run of lines that holds `row`.
 * @param {Element} row
 * @param {-1 | 1} step
 */
async function unfold(row, step) {
  const beside = (/** @type {Element} */ at) => (step < 0 ? at.previousElementSibling : at.nextElementSibling);
  const endOfRun = () => {
    let end = row;
    for (let next; (next = beside(end)) && lineOf(next) === lineOf(end) + step; ) end = next;
    return end;
  };
  const link = row.querySelector("a");
  const from = lineOf(endOfRun());
  const lines = step < 0 ? `${Math.max(1, from - LINES_AT_A_TIME)}-${from - 1}` : `${from + 1}-${from + LINES_AT_A_TIME}`;
  const reply = await fetch(`${BASE}/context${link?.pathname.slice(`${BASE}/xref`.length)}${link?.search || "?"}&lines=${lines}`);
  if (!reply.ok) return;
  const fetched = [...new DOMParser().parseFromString(await reply.text(), "text/html").body.children];
  const top = row.getBoundingClientRect().top;
  for (const added of step < 0 ? fetched.reverse() : fetched) {
    const end = endOfRun();
    if (lineOf(added) !== lineOf(end) + step) continue;
    added.classList.add("context");
    end.insertAdjacentElement(step < 0 ? "beforebegin" : "afterend", added);
  }
  for (const each of row.parentElement?.querySelectorAll(".row") ?? []) {
    each.classList.toggle("after-gap", Math.abs(lineOf(each) - lineOf(each.previousElementSibling) - 1) > 0);
  }
  // The row stays under the pointer, ready for another click.
  (row.closest("#quick-results") ?? window).scrollBy(0, row.getBoundingClientRect().top - top);
}

/**
 * @param {Element | null | undefined} within
 * @param {-1 | 1} step
 */
function unfoldAt(within, step) {
  const row = within?.closest(ROWS);
  if (row) unfold(row, step).catch(() => {});
}

/**
 * @param {string} label
 * @param {-1 | 1} step
 */
function button(label, step) {
  return make("button", { ariaLabel: label, title: label, tabIndex: -1, onclick: () => unfoldAt(buttons, step) });
}

/** One pair serves every row, of which there may be thousands. */
const buttons = make("span", { className: "unfold" }, button("Show lines above ([)", -1), button("Show lines below (])", 1));

/** @param {Event} event */
function offer({ target }) {
  const row = target instanceof Element ? target.closest(ROWS) : null;
  if (row && buttons.parentElement !== row) row.append(buttons);
}

document.addEventListener("pointerover", offer);
document.addEventListener("focusin", offer);
// A finger cannot hover, so a tap on a line's number stands for both buttons.
document.addEventListener("click", (event) => {
  const isTap = event instanceof PointerEvent && event.pointerType === "touch";
  const number = isTap && event.target instanceof Element ? event.target.closest(`${ROWS} .l`) : null;
  if (!number) return;
  event.preventDefault();
  unfoldAt(number, -1);
  unfoldAt(number, 1);
});

/**
 * Unfolds at the row that has the focus, or else at the one that the pointer was last on.
 * @param {-1 | 1} step
 */
export function unfoldChosen(step) {
  unfoldAt(document.activeElement?.closest(ROWS) ?? buttons, step);
}
