// A search of history arrives a stretch at a time. This goes on to the next stretch, until a page is full or the reader
// stops it.

import { make } from "./dom.js";
import { onPlainClick } from "./elements.js";
import { fetchAnswer } from "./whole-answer.js";

/** A search pauses once it has added this many commits. */
const COMMITS_AT_A_TIME = 10;

/**
 * @param {HTMLElement} list
 * @param {HTMLElement} status
 */
async function goOn(list, status) {
  const stopping = new AbortController();
  const stop = make("button", { onclick: () => stopping.abort() }, "Stop");
  const busy = make("span", {}, "Searching… ", stop);
  const enough = list.querySelectorAll("article").length + COMMITS_AT_A_TIME;
  status.after(make("p", { id: "searching" }, busy));
  for (let next; (next = status.querySelector("a")) && list.querySelectorAll("article").length < enough; ) {
    const page = await fetchAnswer(new URL(next.href), stopping.signal).catch(() => null);
    const [commits, further] = [page?.querySelector("#commits"), page?.querySelector("#further")];
    if (!commits || !further) {
      if (!stopping.signal.aborted) list.append(page?.querySelector(".notice") ?? make("p", { className: "notice warning" }, "The server did not answer."));
      break;
    }
    const known = [...list.querySelectorAll(":scope > .notice")].map((notice) => notice.textContent);
    list.append(...[...commits.children].filter((part) => !known.includes(part.textContent)));
    status.replaceChildren(...further.childNodes);
  }
  busy.parentElement?.remove();
  if (!status.querySelector("a") && !list.querySelector("article")) status.textContent = "No commit matches.";
}

const [list, status] = [document.getElementById("commits"), document.getElementById("further")];
if (list && status) {
  onPlainClick(status, "a", () => goOn(list, status));
  if (status.querySelector("a") && !("full" in status.dataset)) goOn(list, status);
}
