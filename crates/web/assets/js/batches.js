// A list of any length that puts only a few hundred rows in the page.

import { make } from "./dom.js";

const BATCH_ROWS = 300;

/**
 * Shows the rows round one, and a button for more at each end.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} render
 * @param {number} around
 */
export function showInBatches(list, items, render, around = 0) {
  const button = () => make("button", { className: "plain more-rows" });
  const [earlier, later] = [button(), button()];
  let from = items.length <= BATCH_ROWS ? 0 : Math.max(0, around - BATCH_ROWS / 2);
  let to = from;
  /** @param {number} start @param {number} end */
  const add = (start, end) => {
    const rows = items.slice(start, end).map(render);
    if (start < from) earlier.after(...rows);
    else later.before(...rows);
    [from, to] = [Math.min(from, start), Math.max(to, Math.min(end, items.length))];
    Object.assign(earlier, { hidden: from === 0, textContent: `${from.toLocaleString("en")} earlier…` });
    Object.assign(later, { hidden: to === items.length, textContent: `${(items.length - to).toLocaleString("en")} more…` });
    return rows.map((row) => row.querySelector("summary") ?? row);
  };
  earlier.addEventListener("click", () => add(Math.max(0, from - BATCH_ROWS), from).at(-1)?.focus());
  later.addEventListener("click", () => add(to, to + BATCH_ROWS)[0]?.focus());
  list.replaceChildren(earlier, later);
  add(from, from + BATCH_ROWS);
}
