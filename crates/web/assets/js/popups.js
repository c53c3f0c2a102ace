// What floats beside a part of the code: a card while the pointer or the focus rests on it, or a menu.

import { source } from "./chunks.js";
import { make, one } from "./dom.js";
import { linkOf } from "./elements.js";

const SHOW_MILLISECONDS = 350;

/** Time for the pointer to cross to the card. */
const HIDE_MILLISECONDS = 200;

/** With less room below, a popup opens upwards. */
const WANTED_PIXELS = 340;
const MARGIN_PIXELS = 6;

const card = make("div", { id: "hover-card", className: "popup floating", popover: "manual", role: "tooltip" });
const menu = make("div", { id: "name-menu", className: "popup floating", popover: "auto" });
one("main").append(card, menu);

/** @type {HTMLElement | null} What the card is for, or soon will be. */
let subject = null;
/** @type {HTMLElement | null} */
let menuOwner = null;
let timer = 0;

/**
 * @param {HTMLElement} popup
 * @param {HTMLElement} owner
 */
function showBeside(popup, owner) {
  popup.showPopover();
  const { top, bottom, left: start, right } = owner.getBoundingClientRect();
  // The pointer must be able to go on down the strip.
  const left = owner.closest(".blame") ? right + MARGIN_PIXELS : start;
  const isAbove = innerHeight - bottom < Math.min(WANTED_PIXELS, top);
  const room = document.documentElement.clientWidth - MARGIN_PIXELS;
  popup.style.top = isAbove ? "auto" : `${bottom + 2}px`;
  popup.style.bottom = isAbove ? `${document.documentElement.clientHeight - top + 2}px` : "auto";
  popup.style.maxHeight = `${(isAbove ? top : innerHeight - bottom) - MARGIN_PIXELS}px`;
  popup.style.left = `${Math.max(MARGIN_PIXELS, Math.min(left, room - popup.offsetWidth))}px`;
}

function hideCard() {
  clearTimeout(timer);
  subject?.removeAttribute("aria-describedby");
  subject = null;
  card.hidePopover();
}

/**
 * @param {string} selector
 * @param {(link: HTMLAnchorElement) => Promise<Node[]> | Node[]} describe
 */
export function offerCard(selector, describe) {
  /** @param {Event} event */
  const enter = (event) => {
    const link = linkOf(event, selector);
    if (!link || menu.matches(":popover-open") || (event.type === "focusin" && !link.matches(":focus-visible"))) return;
    if (event instanceof PointerEvent && (event.pointerType === "touch" || event.buttons !== 0)) return;
    if (link === subject && card.matches(":popover-open")) return clearTimeout(timer);
    hideCard();
    subject = link;
    timer = setTimeout(async () => {
      const content = await describe(link);
      if (subject !== link || content.length === 0) return;
      card.replaceChildren(...content);
      link.setAttribute("aria-describedby", card.id);
      showBeside(card, link);
    }, SHOW_MILLISECONDS);
  };
  source.addEventListener("pointerover", enter);
  source.addEventListener("focusin", enter);
}

/** @param {Event} event */
function leave({ target, currentTarget }) {
  if (currentTarget !== card && !(target instanceof Node && subject?.contains(target))) return;
  if (!card.matches(":popover-open")) return hideCard();
  clearTimeout(timer);
  timer = setTimeout(hideCard, HIDE_MILLISECONDS);
}

/**
 * @param {string} text
 * @param {string | URL} href
 * @param {() => unknown} [act] What a plain click does, in place of following the link.
 */
export function menuItem(text, href, act) {
  const item = make("a", { href: String(href), role: "menuitem" }, text);
  item.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    closeMenu();
    if (!act) return;
    event.preventDefault();
    act();
  });
  return item;
}

/**
 * @param {HTMLElement} owner
 * @param {HTMLElement[]} items
 * @param {Promise<{ items: HTMLElement[], about: Node[] }>} more Added below, so that the first items stay put.
 */
export async function openMenu(owner, items, more) {
  hideCard();
  const list = make("div", { role: "menu", ariaLabel: owner.textContent }, ...items);
  list.dataset.list = "";
  menu.replaceChildren(list);
  menuOwner = owner;
  showBeside(menu, owner);
  items[0]?.focus({ preventScroll: true });
  const added = await more;
  if (!list.isConnected || !menu.matches(":popover-open")) return;
  list.append(...added.items);
  if (added.about.length > 0) menu.append(make("div", { className: "about-name" }, ...added.about));
  showBeside(menu, owner);
}

export function closeMenu() {
  if (menu.contains(document.activeElement)) menuOwner?.focus({ preventScroll: true });
  menu.hidePopover();
  hideCard();
}

source.addEventListener("pointerout", leave);
source.addEventListener("focusout", leave);
card.addEventListener("pointerenter", () => clearTimeout(timer));
card.addEventListener("pointerleave", leave);
menu.addEventListener("keydown", (event) => {
  // At the menu's ends, an arrow must not scroll the page away.
  if (event.key.startsWith("Arrow")) addEventListener("keydown", (late) => late.preventDefault(), { once: true });
  if (event.key === "Tab") closeMenu();
});
addEventListener("keydown", (event) => event.key === "Escape" && closeMenu());
// Popups do not move with the code. A card that is still to come will find its place.
for (const scroller of [window, source]) {
  scroller.addEventListener("scroll", () => document.querySelector(".floating:popover-open") && closeMenu());
}
