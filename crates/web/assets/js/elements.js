// Small helpers for the scripts of pages that show code.

import { make } from "./dom.js";

/**
 * The link that an event concerns.
 * @param {Event} event
 * @param {string} selector
 */
export function linkOf({ target }, selector) {
  const link = target instanceof Element ? target.closest(selector) : null;
  return link instanceof HTMLAnchorElement ? link : null;
}

/**
 * Handles plain clicks on some links. A modified click stays the browser's, and so does one that `act` declines.
 * @param {HTMLElement} holder
 * @param {string} selector
 * @param {(link: HTMLAnchorElement, event: MouseEvent) => unknown} act Returns false to decline.
 */
export function onPlainClick(holder, selector, act) {
  holder.addEventListener("click", (event) => {
    const link = linkOf(event, selector);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (act(link, event) !== false) event.preventDefault();
  });
}

/** @type {Promise<unknown>} */
let firstScreen = Promise.resolve();

/** @param {Promise<unknown>} work What the first screen waits for. */
export function holdFirstScreen(work) {
  firstScreen = work;
}

/** Whatever is not code waits for this. */
export async function afterFirstScreen() {
  // A module that is still being set up may yet hold the screen.
  await Promise.resolve();
  await firstScreen;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/**
 * Runs `action` after the first screen, and then at most once a frame while the page scrolls or changes size.
 * @param {() => void} action
 */
export function onViewChange(action) {
  let frame = 0;
  const schedule = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(action);
  };
  addEventListener("scroll", schedule);
  addEventListener("resize", schedule);
  afterFirstScreen().then(schedule);
}

/**
 * Runs `action` once the view has rested.
 * @param {number} milliseconds
 * @param {() => void} action
 */
export function onRest(milliseconds, action) {
  let timer = 0;
  onViewChange(() => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  });
}

const TOAST_MILLISECONDS = 2500;

/** @param {string} text Shown briefly, and read out. */
export function say(text) {
  document.querySelector(".toast")?.remove();
  const toast = document.body.appendChild(make("p", { className: "toast popup", role: "alert" }, text));
  setTimeout(() => toast.remove(), TOAST_MILLISECONDS);
}
