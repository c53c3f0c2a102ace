// The two revisions to compare may lie on different pages of a log, so the links between its pages carry the picked ones.

/** @param {HTMLInputElement} radio */
function carry(radio) {
  for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll(".pages a"))) {
    const url = new URL(link.href);
    url.searchParams.set(radio.name === "r1" ? "from" : "to", radio.value);
    link.href = url.href;
  }
}

// A click on one that is already checked picks it too.
document.getElementById("revisions")?.addEventListener("click", ({ target }) => target instanceof HTMLInputElement && carry(target));
