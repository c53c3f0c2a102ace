// Asks the server for more about this page's file.

import { make, one } from "./dom.js";

/**
 * @typedef {{ name: string, kind: string, is_definition: boolean, depth: number, line: number, last_line: number }} OutlineRow
 * @typedef {{ rows: OutlineRow[], is_complete: boolean }} Outline
 */

const CONFLICT = 409;

/** Search results can cover the page and take its address, so this is read once. */
export const PAGE = new URL(location.href);

/**
 * The file's address, at the page's revision.
 * @param {Record<string, string | number>} parameters
 */
export function address(parameters = {}) {
  const url = new URL(PAGE.pathname, PAGE);
  const revision = PAGE.searchParams.get("r");
  if (revision) url.searchParams.set("r", revision);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, String(value));
  return url;
}

/** @param {Record<string, string | number>} parameters */
export async function fetchPart(parameters) {
  const reply = await fetch(address({ ...parameters, version: one("#src").dataset.version ?? "" }));
  if (reply.status === CONFLICT && !document.getElementById("changed-note")) {
    const reload = make("button", { className: "plain", onclick: () => location.reload() }, "Reload");
    document.body.append(make("p", { id: "changed-note", className: "popup", role: "alert" }, "This file has changed. ", reload));
  }
  if (!reply.ok) throw new Error(`the server answered ${reply.status}`);
  return reply;
}

/** @type {Promise<Outline | null> | undefined} */
let outline;

/** @returns {Promise<Outline | null>} `null` if it cannot be had. */
export function loadOutline() {
  return (outline ??= fetchPart({ part: "outline" }).then((reply) => reply.json()).catch(() => null));
}

/** The project and the path, as the breadcrumbs spell them. */
export function fileName() {
  const [project, ...parts] = [...document.querySelectorAll(".breadcrumbs a")].map((link) => link.textContent);
  return { project, path: parts.join("/") };
}
