// Small helpers for any script.

/** What every address on the site starts with. */
export const BASE = document.body.dataset.base ?? "";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * An element that the page's template always has.
 * @param {string} selector
 */
export function one(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * Shows a dialog until Escape or a click beside it.
 * @param {HTMLDialogElement} dialog
 */
export function showDialog(dialog) {
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  document.body.appendChild(dialog).showModal();
}

/**
 * Makes `work` run for one value at a time. Of those that come meanwhile, only the newest waits.
 * @template Value
 * @param {(value: Value) => Promise<void>} work Must not fail.
 * @returns {(value: Value) => Promise<void>} Its promise is kept once nothing waits.
 */
export function oneAtATime(work) {
  /** @type {Value[]} */
  let waiting = [];
  /** @type {Promise<void> | null} */
  let running = null;
  const drain = async () => {
    while (waiting.length > 0) await work(/** @type {Value} */ (waiting.pop()));
    running = null;
  };
  return (value) => {
    waiting = [value];
    return (running ??= drain());
  };
}
