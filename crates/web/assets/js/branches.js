// Trees of nested lists: Left and Right fold and unfold a row, and a level of calls loads in place.

import { isClaimed } from "./keys.js";

/** @param {Element} row */
function twistyOf(row) {
  return /** @type {HTMLElement | null} */ (row.querySelector(":scope > .twisty, :scope > details > .twisty"));
}

/** @param {Element} row */
function isUnfolded(row) {
  return row.matches(":has(> [aria-expanded=true], > details[open])");
}

/** Keeps the unfolded rows in the address, so that Back and a copied link show the same tree. */
function remember() {
  const unfolded = [...document.querySelectorAll("#calls li:has(> [aria-expanded=true])")];
  const trails = unfolded.filter((row) => row.checkVisibility()).map((row) => row.id);
  const deepest = trails.filter((trail, at) => !trails[at + 1]?.startsWith(trail));
  const address = new URL(location.href);
  address.hash = "";
  if (deepest.length) address.searchParams.set("open", deepest.join(" "));
  else address.searchParams.delete("open");
  history.replaceState(history.state, "", address);
}

/**
 * @param {HTMLElement} row
 * @param {HTMLElement} twisty
 */
async function toggleCalls(row, twisty) {
  if (row.ariaBusy) return;
  if (!row.querySelector(":scope > ul")) {
    const ownTree = /** @type {HTMLAnchorElement} */ (row.querySelector(".own-tree"));
    row.querySelector(":scope > .caution")?.remove();
    row.ariaBusy = "true";
    const reply = await fetch(`${ownTree.href}&under=${row.id}`).catch(() => null);
    const level = reply?.ok ? await reply.text().catch(() => null) : null;
    row.ariaBusy = null;
    row.insertAdjacentHTML("beforeend", level ?? '<p class="remark caution" role="alert">This could not be loaded.</p>');
    if (!level) return;
  }
  twisty.ariaExpanded = String(!isUnfolded(row));
  remember();
}

document.getElementById("calls")?.addEventListener("click", (event) => {
  const twisty = event.target;
  if (!(twisty instanceof HTMLElement && twisty.matches(".twisty") && twisty.parentElement)) return;
  event.preventDefault();
  toggleCalls(twisty.parentElement, twisty);
});

document.addEventListener("keydown", (event) => {
  const row = event.target instanceof Element ? event.target.closest(".branches li") : null;
  const goesIn = event.key === "ArrowRight";
  if (!row || isClaimed(event) || !(goesIn || event.key === "ArrowLeft")) return;
  event.preventDefault();
  if (goesIn !== isUnfolded(row)) return twistyOf(row)?.click();
  const next = goesIn ? row.querySelector("li") : row.parentElement?.closest("li");
  /** @type {HTMLElement | null | undefined} */ (next?.querySelector("a.name"))?.focus();
});
