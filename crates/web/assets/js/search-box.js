// The search form in the header.

import { BASE, one } from "./dom.js";

export const box = /** @type {HTMLInputElement} */ (one("#query"));
export const projectChoice = /** @type {HTMLSelectElement} */ (one("#project"));

/** @typedef {{ query: string, project: string, fields?: [string, string][] }} Asked */

/** @returns {Asked} */
export const asked = () => ({ query: box.value, project: projectChoice.value, fields: advancedFields() });

/**
 * What is filled in on the page's advanced form, which the box adds to. It goes with the form's order.
 * @returns {[string, string][]}
 */
function advancedFields() {
  const inputs = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("main .advanced:not(.commit-search) :is(.fields input, [name=sort])")]);
  const filled = inputs.filter((input) => input.value.trim());
  return filled.length > 1 ? filled.map(({ name, value }) => [name, value]) : [];
}

/** @param {Asked} asked */
export function fillIn({ query, project }) {
  box.value = query;
  projectChoice.value = project;
}

/**
 * @param {Asked} asked
 * @param {string} page
 */
export function addressOf({ query, project, fields = [] }, page = "search") {
  // With fields and no project, the server would follow a cookie.
  const all = [["query", query], ["project", project || (fields.length > 0 ? "*" : "")], ...fields];
  const parameters = new URLSearchParams(all.filter(([, value]) => value.trim()));
  return query.trim() || fields.length > 0 ? `${BASE}/${page}?${parameters}` : `${BASE}/`;
}

export function focusBox() {
  box.focus({ preventScroll: true });
  box.select();
}
