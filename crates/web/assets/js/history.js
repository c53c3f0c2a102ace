// Keeps the chosen lines in a page's permalink, and gives it a key.

import { onKey } from "./keys.js";

const permalink = document.getElementById("permalink");
if (permalink instanceof HTMLAnchorElement) {
  const keepLine = () => (permalink.hash = location.hash || (new URLSearchParams(location.search).get("line") ?? ""));
  keepLine();
  window.addEventListener("hashchange", keepLine);
  onKey("y", () => permalink.click(), "Pin the address to this commit");
}
