// Results follow the typing.

import { make, one, oneAtATime } from "./dom.js";
import { addressOf, asked, box, projectChoice } from "./search-box.js";
import { inPlace, overThePage } from "./stages.js";

/** A pause this long ends a burst of typing. Each burst is one entry of the history. */
const PAUSE_MILLISECONDS = 1000;

// Before the stage hears of it, since that may ask for results anew.
addEventListener("popstate", depart);

const stage = one("main").hasAttribute("data-live") ? inPlace() : overThePage(() => search());
const announcement = document.body.appendChild(make("p", { className: "unseen", role: "status" }));
const fault = one("#query-box").appendChild(make("div", { id: "query-fault", className: "popup", role: "status" }));

let burst = 0;
let shownBurst = -1;
let lastTyped = -Infinity;

/** Counts the times that the reader has moved on, so that an answer from before is not shown. */
let departures = 0;
let faultTimer = 0;

/** @param {(Node | string)[]} explanation */
function showFault(...explanation) {
  stage.element.classList.add("outdated");
  // Most faults mend themselves with the next key.
  faultTimer = setTimeout(() => fault.replaceChildren(...explanation), PAUSE_MILLISECONDS / 2);
}

function clearFault() {
  clearTimeout(faultTimer);
  fault.replaceChildren();
}

/** @typedef {{ asked: import("./search-box.js").Asked, burst: number, departures: number, isFinal: boolean }} Wish */

const fetchAndShow = oneAtATime(async (/** @type {Wish} */ wish) => {
  if (wish.departures !== departures) return;
  const html = await fetch(addressOf(wish.asked, "search/so-far")).then((reply) => reply.text()).catch(() => "");
  if (wish.departures !== departures) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  const [content, failure] = [page.querySelector("main"), page.querySelector(".failure .notice")];
  clearFault();
  if (!content || (failure && !wish.isFinal)) {
    if (wish.asked.query === box.value) showFault(...(failure?.childNodes ?? ["The server did not answer."]));
    return;
  }
  // In the place of the entry that typing made, so that Back does not come here again.
  const line = wish.isFinal && content.querySelector("[data-opens]")?.getAttribute("data-opens");
  if (line) return location[wish.burst === shownBurst ? "replace" : "assign"](line);
  announcement.textContent = (failure ?? page.querySelector(".pagetitle"))?.textContent ?? "";
  stage.element.classList.remove("outdated");
  stage.show({ asked: wish.asked, title: page.title, content: [...content.childNodes] }, wish.burst !== shownBurst);
  shownBurst = wish.burst;
});

function depart() {
  departures++;
  lastTyped = -Infinity;
  clearFault();
  stage.element.classList.remove("outdated");
}

async function search(isFinal = false) {
  clearFault();
  if (!box.value.trim() && stage.takesOver()) return depart();
  box.form?.setAttribute("aria-busy", "true");
  await fetchAndShow({ asked: asked(), burst, departures, isFinal });
  box.form?.removeAttribute("aria-busy");
}

/** @param {Event} event */
function onChange(event) {
  if (event.timeStamp - lastTyped > PAUSE_MILLISECONDS) burst++;
  lastTyped = event.timeStamp;
  search();
}

box.addEventListener("input", onChange);
projectChoice.addEventListener("change", (event) => box.value.trim() && onChange(event));
box.form?.addEventListener("submit", (event) => {
  event.preventDefault();
  lastTyped = -Infinity;
  if (stage.submits()) return depart();
  search(true);
  // A phone's keyboard would cover the results.
  if (matchMedia("(hover: none)").matches) box.blur();
});
box.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.defaultPrevented) return;
  // Escape leaves the box, so that keys work, and keeps its text, which the browser would clear.
  event.preventDefault();
  depart();
  box.blur();
  stage.leave();
});
addEventListener("pagehide", depart);

// Keys may have come before this script did.
if (box.value !== box.defaultValue && document.activeElement === box) search();
