// A slow answer arrives as its first rows and a link to all of it. This follows the link.

/**
 * The content of a navigation page, with links that hold anywhere.
 * @param {URL} url
 * @param {AbortSignal} [signal]
 */
export async function fetchAnswer(url, signal) {
  const text = await (await fetch(url, { signal })).text();
  const page = new DOMParser().parseFromString(text, "text/html").querySelector("main");
  if (!page) throw new Error(text);
  page.querySelector("#indexing")?.remove();
  for (const link of page.querySelectorAll("a")) link.href = new URL(link.getAttribute("href") ?? "", url).href;
  return page;
}

/**
 * If `list` holds only the first rows, has `show` put all in their place. The row that had the focus keeps it.
 * @param {HTMLElement} list
 * @param {(page: HTMLElement) => void} show
 * @param {AbortSignal} [signal]
 */
export async function completeAnswer(list, show, signal) {
  const link = list.querySelector("a.whole-answer");
  if (!(link instanceof HTMLAnchorElement)) return;
  const offer = link.textContent;
  link.textContent = "Looking for the rest…";
  const page = await fetchAnswer(new URL(link.href), signal).catch(() => null);
  if (signal?.aborted) return;
  // The first rows are worth more than an error's page.
  if (!page?.querySelector(".occurrences")) {
    link.textContent = offer;
    return;
  }
  const rows = () => [.../** @type {NodeListOf<HTMLElement>} */ (list.querySelectorAll("a.s"))];
  const focused = rows().findIndex((row) => row === document.activeElement);
  show(page);
  rows()[focused]?.focus({ preventScroll: true });
}
