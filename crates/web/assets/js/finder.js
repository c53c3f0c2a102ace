// Finds a file by a few letters of its path.

import { BASE, make, oneAtATime, showDialog } from "./dom.js";
import { Listbox } from "./listbox.js";
import { projectChoice } from "./search-box.js";

/**
 * @typedef {{ project: string, path: string, url: string, matched: number[] }} FoundFile
 * @typedef {{ files: FoundFile[], total_files: number, incomplete: string[] }} Found
 */

/** Well within what the server takes. */
const MAX_CHARS = 250;

/** @param {FoundFile} file */
function option({ project, path, url, matched }) {
  const letters = [...path].map((letter, at) => (matched.includes(at) ? make("b", {}, letter) : letter));
  const nameStart = [...path].lastIndexOf("/") + 1;
  const folder = make("span", {}, `${project}/`, ...letters.slice(0, nameStart));
  const link = make("a", { href: url }, make("code", {}, ...letters.slice(nameStart)), " ", folder);
  link.normalize();
  return link;
}

/**
 * @param {Found} found
 * @param {string} project
 */
function summary({ files, total_files: total, incomplete }, project) {
  const counted = `${total.toLocaleString("en")} ${total === 1 ? "file" : "files"}`;
  const shown = total === 0 ? "No file has those letters" : total > files.length ? `${files.length} of ${counted}` : counted;
  return [project ? `${shown} in ${project}` : shown, ...incomplete].join("; ");
}

export function openFinder() {
  const placeholder = "Some letters of a file's path, or a pasted place";
  const field = make("input", { ariaLabel: "Find a file", placeholder, spellcheck: false, maxLength: MAX_CHARS });
  const list = new Listbox(field, "found-files", "Files");
  const status = make("span", { role: "status" });
  let project = projectChoice.hidden ? "" : projectChoice.value.replace(/^\*$/, "");
  const widen = make("button", { className: "plain", hidden: !project }, "Look in all projects");
  const footer = make("p", {}, status, widen);
  const dialog = make("dialog", { id: "finder", ariaLabel: "Find a file" }, field, list.element, footer);

  const find = oneAtATime(async (/** @type {string} */ typed) => {
    const asked = new URLSearchParams({ name: typed, project });
    const reply = await fetch(`${BASE}/api/files?${asked}`).then((reply) => reply.json()).catch(() => ({}));
    const files = /** @type {FoundFile[]} */ (reply.files ?? []);
    status.textContent = reply.files ? summary(reply, project) : (reply.message ?? "The server did not answer.");
    list.show(files.map(option));
    list.moveTo(0);
  });
  let finding = find("");

  widen.addEventListener("click", () => {
    project = "";
    widen.hidden = true;
    field.focus();
    finding = find(field.value);
  });
  field.addEventListener("input", () => (finding = find(field.value)));
  field.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    // Quick fingers mean the list for all that they typed.
    await finding;
    if (!step) list.active?.click();
    else if (list.count > 0) list.moveTo((list.at + step + list.count) % list.count);
  });
  // A line of this very file loads no page.
  list.element.addEventListener("click", ({ ctrlKey, metaKey }) => ctrlKey || metaKey || setTimeout(() => dialog.close()));
  showDialog(dialog);
}
