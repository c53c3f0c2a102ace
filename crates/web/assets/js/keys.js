// Keys that work anywhere on a page, outside its fields.

/** @type {Map<string, () => void>} */
const actions = new Map();

/**
 * @param {string} key
 * @param {() => void} action
 */
export function onKey(key, action) {
  actions.set(key, action);
}

document.addEventListener("keydown", (event) => {
  const isInField = event.target instanceof Element && event.target.matches("input, select, textarea");
  const action = actions.get(event.key);
  if (!action || isInField || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
