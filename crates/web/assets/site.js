// Conveniences only: every page works without this script.

const POLL_MILLISECONDS = 500;

/** @typedef {{ label: string, percent: number | null }} Indexing */

/**
 * Keeps the progress bar moving until indexing ends.
 * @param {HTMLElement} banner
 */
async function followIndexing(banner) {
  const bar = banner.querySelector("progress");
  const label = banner.querySelector("span");
  if (!bar || !label) return;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    const reply = await fetch(`${document.body.dataset.base}/api/progress`);
    const indexing = /** @type {Indexing | null} */ (await reply.json());
    if (!indexing) break;
    label.textContent = indexing.label;
    if (indexing.percent === null) bar.removeAttribute("value");
    else bar.value = indexing.percent;
  }
  const box = document.querySelector("input");
  const isTyping = box?.value !== box?.defaultValue;
  // These pages depend on the index. A file page does not, and its reader keeps their place.
  if (document.querySelector("#results, #more, .home") && !isTyping) location.reload();
  else banner.remove();
}

/** @typedef {{ several: string[], unreferenced: string[], complete: boolean }} Links */

/**
 * Marks the names that take resolving to tell apart, once the page is showing.
 * @param {HTMLElement} offer The link that does the same without a script.
 */
async function judgeLinks(offer) {
  const holder = offer.parentElement ?? offer;
  holder.style.display = "none";
  const reply = await fetch("?links=json");
  if (!reply.ok) return;
  const links = /** @type {Links} */ (await reply.json());
  const classes = new Map([
    ...links.several.map((place) => /** @type {const} */ ([`?def=${place}`, "several"])),
    ...links.unreferenced.map((place) => /** @type {const} */ ([`?refs=${place}`, "unused"])),
  ]);
  for (const link of classes.size > 0 ? document.querySelectorAll('#src a[href^="?"]') : []) {
    const name = classes.get(link.getAttribute("href") ?? "");
    if (name) link.classList.add(name);
  }
  if (!links.complete) document.querySelector(".legend")?.append("(some names were not judged in time)");
}

document.addEventListener("keydown", (event) => {
  const isInField = event.target instanceof Element && event.target.matches("input, select");
  if (event.key !== "/" || isInField || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const box = document.querySelector("input");
  box?.focus();
  box?.select();
});

const banner = document.getElementById("indexing");
if (banner) followIndexing(banner).catch(() => banner.remove());

const offer = document.getElementById("judge-links");
if (offer) judgeLinks(offer).catch(() => {});
