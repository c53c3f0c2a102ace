// Where the results of typing are shown, and how Back and Forward bring earlier ones back.

import { make, one } from "./dom.js";
import { NEW_TEXT } from "./progress.js";
import { addressOf, asked, box, fillIn } from "./search-box.js";

/**
 * @typedef {import("./search-box.js").Asked} Asked
 * @typedef {{ asked: Asked, title: string, content: Node[] }} Shown
 * @typedef {object} Stage
 * @property {HTMLElement} element
 * @property {(shown: Shown, isNewEntry: boolean) => void} show
 * @property {() => void} leave
 * @property {() => boolean} takesOver Deals with an empty box, or says that the home page should be shown.
 * @property {() => boolean} submits Deals with Enter, or says that the results should be shown here.
 */

/** How many pages of results are kept for Back and Forward. Others are loaded again. */
const PAGES_KEPT = 30;

const main = one("main");

/**
 * On the home and results pages, results take the page's place and its address.
 * @returns {Stage}
 */
export function inPlace() {
  const here = () => location.pathname + location.search;
  const first = { query: box.defaultValue, project: asked().project };
  let address = here();
  /** @type {Map<string, Shown>} */
  const kept = new Map([[address, { asked: first, title: document.title, content: [...main.childNodes] }]]);

  /** @param {Shown} shown */
  const put = ({ title, content }) => {
    address = here();
    document.title = title;
    main.replaceChildren(...content);
  };
  addEventListener(NEW_TEXT, () => kept.clear());
  addEventListener("popstate", () => {
    if (here() === address) return;
    const shown = kept.get(here());
    if (!shown) return location.reload();
    fillIn(shown.asked);
    put(shown);
  });
  return {
    element: main,
    show(shown, isNewEntry) {
      const target = new URL(addressOf(shown.asked), location.href);
      const isElsewhere = target.pathname + target.search !== address;
      history[isNewEntry && isElsewhere ? "pushState" : "replaceState"](null, "", target);
      put(shown);
      scrollTo(0, 0);
      kept.delete(address);
      kept.set(address, shown);
      if (kept.size > PAGES_KEPT) kept.delete([...kept.keys()][0]);
    },
    leave() {},
    takesOver: () => false,
    submits: () => false,
  };
}

/**
 * Anywhere else they cover the page, which stays as it was underneath. The cover is one entry of the history, at the
 * page's own address, so Back lifts it.
 * @param {() => void} search Asks for the results of what is in the box.
 * @returns {Stage}
 */
export function overThePage(search) {
  const cover = make("section", { id: "quick-results", ariaLabel: "Search results", hidden: true, tabIndex: -1 });
  const hint = make("p", { className: "hints" });
  hint.append(make("span", {}, make("kbd", {}, "Enter"), " Open as a page"));
  hint.append(make("button", { className: "plain", onclick: () => lift() }, make("kbd", {}, "Esc"), " Back to where you were"));
  main.before(cover);
  const first = { query: box.defaultValue, project: asked().project };
  let isLifting = false;

  const lift = () => {
    if (cover.hidden || isLifting) return;
    isLifting = true;
    history.back();
  };
  const follow = () => {
    const covering = /** @type {Asked | undefined} */ (history.state?.covering);
    const wasLifted = isLifting;
    isLifting = false;
    if (covering) {
      fillIn(covering);
      search();
    } else if (!cover.hidden) {
      cover.hidden = true;
      main.inert = false;
      // The box was emptied to type something else.
      if (wasLifted && document.activeElement === box) return search();
      fillIn(first);
      box.blur();
    }
  };
  addEventListener("popstate", follow);
  // The browser has to put back the form first, and whoever made this stage must have it.
  addEventListener("pageshow", ({ persisted }) => persisted || follow());
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.defaultPrevented && !document.querySelector("dialog:modal")) lift();
  });
  return {
    element: cover,
    show({ asked, content }) {
      if (isLifting) return;
      history[history.state?.covering ? "replaceState" : "pushState"]({ ...history.state, covering: asked }, "");
      cover.replaceChildren(hint, ...content);
      cover.hidden = false;
      cover.scrollTop = 0;
      main.inert = true;
    },
    leave: lift,
    takesOver() {
      lift();
      return true;
    },
    submits() {
      location[cover.hidden ? "assign" : "replace"](addressOf(asked()));
      return true;
    },
  };
}
