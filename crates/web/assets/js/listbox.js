// A list of options that the arrows walk while the focus stays in a field: an ARIA combobox.

import { make } from "./dom.js";

export class Listbox {
  /** The option that Enter would take, or -1. */
  at = -1;

  /**
   * @param {HTMLInputElement} field
   * @param {string} id
   * @param {string} label
   */
  constructor(field, id, label) {
    this.field = field;
    this.element = make("div", { id, role: "listbox", ariaLabel: label, hidden: true });
    Object.assign(field, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
    field.setAttribute("aria-controls", id);
    // A click must leave the focus in the field.
    this.element.addEventListener("mousedown", (event) => event.preventDefault());
  }

  get count() {
    return this.element.childElementCount;
  }

  get active() {
    return /** @type {HTMLElement | undefined} */ (this.element.children[this.at]);
  }

  /** @param {HTMLElement[]} options With none, the list closes. */
  show(options) {
    options.forEach((option, at) => Object.assign(option, { id: `${this.element.id}-${at}`, role: "option", tabIndex: -1 }));
    this.element.replaceChildren(...options);
    this.element.hidden = options.length === 0;
    this.field.ariaExpanded = String(options.length > 0);
    this.moveTo(-1);
  }

  /** @param {number} at */
  moveTo(at) {
    this.active?.removeAttribute("aria-selected");
    this.at = at;
    if (!this.active) return this.field.removeAttribute("aria-activedescendant");
    this.active.ariaSelected = "true";
    this.field.setAttribute("aria-activedescendant", this.active.id);
    // Only the list may scroll: the page behind it is the reader's place.
    const [option, list] = [this.active, this.element].map((element) => element.getBoundingClientRect());
    this.element.scrollTop += Math.min(0, option.top - list.top) + Math.max(0, option.bottom - list.bottom);
  }
}
