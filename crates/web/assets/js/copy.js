// Copies the address of the chosen lines, alone or with the lines as Markdown.

import { copyOfLine, source } from "./chunks.js";
import { one } from "./dom.js";
import { say } from "./elements.js";
import { onKey } from "./keys.js";
import { address, fileName, PAGE } from "./parts.js";
import { chosenLines, written } from "./place.js";

const MAX_QUOTED_LINES = 2000;

/**
 * `navigator.clipboard` is missing on a site that is served over plain HTTP, as many are within a company.
 * @param {string} text
 * @param {string} what
 */
function copy(text, what) {
  const supply = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", supply);
  say(document.execCommand("copy") ? `Copied ${what}.` : "The browser refused to copy.");
  removeEventListener("copy", supply);
}

function link() {
  const lines = chosenLines();
  const run = PAGE.searchParams.get("run");
  return address(run ? { run } : {}) + (lines ? `#${written(lines)}` : "");
}

async function copyMarkdown() {
  const lines = chosenLines();
  const label = fileName().path.replace(/[\\`*_[\]<>&~]/g, "\\$&") + (lines ? `:${written(lines)}` : "");
  const heading = `[${label}](${link().replaceAll("(", "%28").replaceAll(")", "%29")})`;
  if (!lines) return copy(heading, "a Markdown link");
  if (lines.last - lines.first >= MAX_QUOTED_LINES) return copy(heading, "a Markdown link, as the lines are too many");
  let code = "";
  for (let line = lines.first; line <= lines.last; line++) code += `${(await copyOfLine(line)).textContent}\n`;
  const fence = (code.match(/`{3,}/g) ?? []).reduce((longest, run) => (run.length < longest.length ? longest : `${run}\``), "```");
  copy(`${heading}\n\n${fence}${source.dataset.language}\n${code}${fence}\n`, "the lines as Markdown");
}

const copyLink = () => copy(link(), "the link");

one("#copy-link").addEventListener("click", copyLink);
one("#copy-markdown").addEventListener("click", copyMarkdown);
onKey("c", copyLink, "Copy a link to the chosen lines");
onKey("m", copyMarkdown, "Copy the chosen lines as Markdown");
