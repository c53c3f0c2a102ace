// What every page has. These are conveniences: every page works without them.

import "./completion.js";
import "./typing.js";
import { unfoldChosen } from "./context.js";
import { one } from "./dom.js";
import { openFinder } from "./finder.js";
import { openHelp } from "./help.js";
import { onKey } from "./keys.js";
import { followIndexing } from "./progress.js";
import { focusBox } from "./search-box.js";
import { completeAnswer } from "./whole-answer.js";

onKey("/", focusBox, "Search", { isEverywhere: true });
onKey("t", openFinder, "Find a file", { isEverywhere: true });
onKey("?", openHelp, "Show these keys", { isEverywhere: true });
onKey("[", () => unfoldChosen(-1), "Show the lines above a search result", { isEverywhere: true });
onKey("]", () => unfoldChosen(1), "Show the lines below it", { isEverywhere: true });

/**
 * @param {string} selector
 * @param {() => void} action
 */
function onClick(selector, action) {
  one(selector).addEventListener("click", (event) => {
    event.preventDefault();
    one("#site-menu").togglePopover(false);
    action();
  });
}

onClick("#find-file", openFinder);
onClick("#help", openHelp);
// The home page may arrive later, with buttons that stand for those two.
document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("[data-clicks]");
  if (button) one(`#${button.getAttribute("data-clicks")}`).click();
});
// The address keeps the line that it names.
onClick(".skip", () => one("#quick-results:not([hidden]), main").focus({ preventScroll: true }));

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches);
const showTheme = () => (one("#theme").ariaPressed = String(isDark()));

onClick("#theme", () => {
  // To choose the system's theme is to follow the system again.
  root.dataset.theme = isDark() !== systemIsDark.matches ? "" : isDark() ? "light" : "dark";
  showTheme();
  localStorage.setItem("theme", root.dataset.theme);
});
systemIsDark.addEventListener("change", showTheme);
showTheme();

// The home page may arrive after this script, when the search box is emptied.
document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.id !== "project-filter") return;
  const wanted = target.value.trim().toLowerCase();
  for (const row of /** @type {NodeListOf<HTMLTableRowElement>} */ (document.querySelectorAll("#projects tbody tr"))) {
    row.hidden = !row.cells[0].textContent?.toLowerCase().includes(wanted);
  }
});

const main = one("main");
completeAnswer(main, (page) => main.replaceChildren(...page.childNodes));

const banner = document.getElementById("indexing");
if (banner) followIndexing(banner).catch(() => {}).finally(() => banner.remove());
