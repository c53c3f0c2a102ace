// A permalink opens the committed file, where the chosen lines of an edited file have other numbers.

import { onPlainClick, say } from "./elements.js";
import { fetchPart, PAGE } from "./parts.js";
import { chosenLines, written } from "./place.js";

/** A fragment such as `#name` needs no renumbering. With no fragment, `?line=` may have chosen a line. */
const linesByNumber = () => (/^(#L?\d|$)/.test(location.hash) ? chosenLines() : null);

/**
 * Points the link at the committed copy of the chosen lines.
 * @param {HTMLAnchorElement} link
 * @returns {Promise<string | null>} Why that cannot be done. The link then names no lines.
 */
async function renumber(link) {
  const lines = linesByNumber();
  const commit = new URL(link.href).searchParams.get("r") ?? "";
  try {
    const committed = await (await fetchPart({ part: "committed", commit, line: lines?.first ?? 1, last: lines?.last ?? 1 })).json();
    if (lines) link.hash = committed.lines ? written(committed.lines) : "";
    if (!committed.has_file) return "This file is not committed, so it has no permalink.";
    return lines && !committed.lines ? "The chosen lines are not committed, so they have no permalink." : null;
  } catch {
    if (!lines) return null;
    link.hash = "";
    return "The chosen lines could not be looked up in the commit.";
  }
}

const permalink = document.getElementById("permalink");
if (permalink instanceof HTMLAnchorElement && !PAGE.searchParams.get("r")) {
  // The link may be copied, or opened in a new tab, with no plain click.
  for (const event of ["pointerenter", "focus"]) permalink.addEventListener(event, () => renumber(permalink));
  onPlainClick(permalink, "a", async () => {
    const refusal = await renumber(permalink);
    if (refusal) say(refusal);
    else location.assign(permalink.href);
  });
}
