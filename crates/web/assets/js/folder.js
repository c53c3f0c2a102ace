// Filters a folder's listing as the reader types. A listing that the server has cut or filtered is left to the form.

const field = /** @type {HTMLInputElement | null} */ (document.querySelector("#name-filter[data-filters]"));
const tally = document.querySelector(".sifting output");
const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#dirlist tbody tr")]);

function sift() {
  const sought = field?.value.trim().toLowerCase() ?? "";
  for (const row of rows) row.hidden = !row.children[1].textContent?.toLowerCase().includes(sought);
  const shown = rows.filter((row) => !row.hidden).length;
  for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll(".sifting a"))) {
    const url = new URL(link.href);
    if (sought) url.searchParams.set("name", sought);
    else url.searchParams.delete("name");
    link.href = url.href;
  }
  if (tally) tally.textContent = sought && `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
}

field?.addEventListener("input", sift);
// Back puts the text in the field again.
addEventListener("pageshow", () => field?.value && sift());
