// The search form in the header.

import { BASE, one } from "./dom.js";

export const box = /** @type {HTMLInputElement} */ (one("#query"));
export const projectChoice = /** @type {HTMLSelectElement} */ (one("#project"));

/** @typedef {{ query: string, project: string }} Asked */

/** @returns {Asked} */
export const asked = () => ({ query: box.value, project: projectChoice.value });

/** @param {Asked} asked */
export function fillIn({ query, project }) {
  box.value = query;
  projectChoice.value = project;
}

/**
 * @param {Asked} asked
 * @param {string} page
 */
export function addressOf({ query, project }, page = "search") {
  return query.trim() ? `${BASE}/${page}?${new URLSearchParams({ query, ...(project && { project }) })}` : `${BASE}/`;
}

export function focusBox() {
  box.focus({ preventScroll: true });
  box.select();
}
