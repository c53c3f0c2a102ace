// Keys that work anywhere on a page, outside its fields.

/** @type {Map<string, { action: () => void, description: string, isEverywhere: boolean }>} */
const bindings = new Map();

/**
 * @param {string} key As in `KeyboardEvent.key`.
 * @param {() => void} action
 * @param {string} description What the help says of it, such as "Go to a line".
 * @param {{ isEverywhere?: boolean }} options A page's own keys rest while search results cover it.
 */
export function onKey(key, action, description = "", { isEverywhere = false } = {}) {
  bindings.set(key, { action, description, isEverywhere });
}

/** The keys that this page has, for the help. */
export function describedKeys() {
  return [...bindings].map(([key, binding]) => ({ key, ...binding })).filter(({ description }) => description);
}

/**
 * Whether the browser, or another handler, has the better claim to a key.
 * @param {KeyboardEvent} event
 */
export function isClaimed(event) {
  const isModified = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  return event.defaultPrevented || event.isComposing || isModified;
}

/** @param {EventTarget | null} target */
export function isField(target) {
  return target instanceof Element && target.matches("input:not([type=checkbox], [type=radio]), select, textarea");
}

document.addEventListener("keydown", (event) => {
  const binding = bindings.get(event.key);
  if (!binding || isField(event.target) || isClaimed(event) || document.querySelector("dialog:modal")) return;
  if (!binding.isEverywhere && document.querySelector("main")?.inert) return;
  event.preventDefault();
  binding.action();
});
