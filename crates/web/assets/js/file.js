// The file page.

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
  /** @type {Map<string, string>} */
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

const offer = document.getElementById("judge-links");
if (offer) judgeLinks(offer).catch(() => {});
