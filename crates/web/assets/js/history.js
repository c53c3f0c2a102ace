// Puts blame beside code that is already showing, and pins links. Without this script, the links load whole pages.

/** Set while the reader wants blame, so that it follows them from file to file in this tab. */
const BLAME_IS_ON = "symtrail.blame";

/** @typedef {{ lines: number, first: string, rest: string }} StripRun */

/**
 * This page's address with the parameter `a` set, or left out.
 * @param {string} [value]
 */
function addressWithBlame(value) {
  const address = new URL(location.href);
  if (value) address.searchParams.set("a", value);
  else address.searchParams.delete("a");
  return address;
}

/** The page behind such a link would wait for blame. With the script, it shows first. */
function shortenSteps() {
  for (const step of document.querySelectorAll("#src a.before")) {
    step.setAttribute("href", (step.getAttribute("href") ?? "").replace("&a=true", ""));
  }
}

/**
 * @param {HTMLElement} toggle
 * @param {AbortSignal} signal
 */
async function fetchStrip(toggle, signal) {
  toggle.textContent = "Blaming…";
  const reply = await fetch(addressWithBlame("json"), { signal });
  const answer = /** @type {{ runs?: StripRun[], message?: string }} */ (await reply.json());
  toggle.textContent = "Hide blame";
  if (!answer.runs) {
    const notice = document.createElement("p");
    notice.className = "notice warning blame-notice";
    notice.textContent = answer.message ?? "";
    document.getElementById("src")?.before(notice);
    return;
  }
  // One parse for the whole strip is many times faster than one for each line.
  const holder = document.createElement("template");
  holder.innerHTML = answer.runs.map((run) => run.first + run.rest.repeat(run.lines - 1)).join("");
  const cells = [...holder.content.children];
  document.querySelectorAll("#src a[name]").forEach((number, line) => number.after(cells[line] ?? ""));
  shortenSteps();
}

/** @param {HTMLElement} toggle */
function offerBlame(toggle) {
  let fetching = new AbortController();
  const show = () => {
    sessionStorage.setItem(BLAME_IS_ON, "true");
    fetching = new AbortController();
    fetchStrip(toggle, fetching.signal).catch(() => (toggle.textContent = "Blame"));
  };
  const hide = () => {
    sessionStorage.removeItem(BLAME_IS_ON);
    fetching.abort();
    document.querySelectorAll("#src .blame, .blame-notice").forEach((part) => part.remove());
    history.replaceState(null, "", addressWithBlame());
    toggle.textContent = "Blame";
  };
  toggle.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (toggle.textContent === "Blame") show();
    else hide();
  });
  if (toggle.textContent !== "Blame") {
    sessionStorage.setItem(BLAME_IS_ON, "true");
    shortenSteps();
  } else if (sessionStorage.getItem(BLAME_IS_ON)) {
    show();
  }
}

const blame = document.getElementById("blame");
if (blame) offerBlame(blame);

const permalink = document.getElementById("permalink");
if (permalink instanceof HTMLAnchorElement) {
  const keepLine = () => (permalink.hash = location.hash);
  keepLine();
  window.addEventListener("hashchange", keepLine);
}

document.addEventListener("keydown", (event) => {
  const isInField = event.target instanceof Element && event.target.matches("input, select");
  if (isInField || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "b") blame?.click();
  if (event.key === "y") permalink?.click();
});
