// Arrows and Enter in lists. Every page loads this, so markup is all that a list needs:
//
// - `data-list="SELECTOR"` makes a list of the visible links or buttons that match inside the element; an empty value
//   means its links. Arrows, Home and End move the focus among them, and Enter is the browser's own.
// - `<input data-filters="ID">` leads to the list with that id: Down enters it, and Enter follows its first item.
// - On a page without source text, the arrows also walk the result rows and the rows of a `.listing`.

import { isClaimed, isField } from "./keys.js";

const PAGE_ITEMS = `a.s, a.all, .steps a, #results tr:not(:has(a.s)) .f > a, .listing tbody td:nth-child(-n + 2) > a,
  .syntax a, a.subject, .branches a.name, .names > a, .status-page li > a`;

/**
 * @param {Element} list
 * @returns {HTMLElement[]}
 */
function itemsOf(list) {
  const selector = list.getAttribute("data-list") ?? PAGE_ITEMS;
  const items = /** @type {HTMLElement[]} */ ([...list.querySelectorAll(selector || "a[href]")]);
  const isFirstInRow = (/** @type {HTMLElement} */ item, /** @type {number} */ at) =>
    !item.closest(".listing") || item.closest("tr") !== items[at - 1]?.closest("tr");
  return items.filter(isFirstInRow).filter((item) => item.checkVisibility());
}

/** @param {HTMLElement} item */
function moveTo(item) {
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: "nearest" });
}

/** The list that takes the arrows while nothing else wants them. */
function pageList() {
  return document.querySelector("#quick-results:not([hidden]), main:not([inert], :has(#src, .diff))");
}

/**
 * Moves the focus to the first item of a list, and says whether it has one.
 * @param {Element | null} list
 */
export function enterList(list = pageList()) {
  const [first] = list ? itemsOf(list) : [];
  if (first) moveTo(first);
  return Boolean(first);
}

/**
 * @param {HTMLElement} field
 * @param {KeyboardEvent} event
 */
function leaveField(field, event) {
  const list = document.getElementById(field.dataset.filters ?? "");
  if (!list) return;
  if (event.key === "ArrowDown") enterList(list);
  else if (event.key === "Enter") itemsOf(list)[0]?.click();
  else return;
  event.preventDefault();
}

/**
 * @param {HTMLElement} focused
 * @param {KeyboardEvent} event
 */
function walk(focused, event) {
  const list = focused.closest("[data-list]") ?? (focused.closest("dialog, [popover]") ? null : pageList());
  if (!list) return;
  const items = itemsOf(list);
  const at = items.findIndex((item) => item.contains(focused));
  if (at === 0 && event.key === "ArrowUp") {
    const field = list.hasAttribute("data-list") ? `[data-filters="${CSS.escape(list.id)}"]` : "#query";
    /** @type {HTMLElement | null} */ (document.querySelector(field))?.focus();
    return event.preventDefault();
  }
  // From outside the list, start with what the reader sees. If that is none of it, the page scrolls.
  const headerEnd = document.querySelector("body > header")?.getBoundingClientRect().bottom ?? 0;
  const isInSight = (/** @type {HTMLElement} */ item) => {
    const { top } = item.getBoundingClientRect();
    return top >= headerEnd && top < innerHeight;
  };
  const places = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 };
  const entry = () => (event.key === "ArrowDown" ? items.find(isInSight) : undefined);
  const next = at < 0 ? entry() : items[places[/** @type {keyof places} */ (event.key)]];
  if (!next) return;
  event.preventDefault();
  moveTo(next);
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (isClaimed(event) || event.shiftKey || !(target instanceof HTMLElement)) return;
  if (isField(target)) leaveField(target, event);
  else if (["ArrowDown", "ArrowUp", "Home", "End"].includes(event.key) && !target.matches("input")) walk(target, event);
});
