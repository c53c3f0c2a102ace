// The names in the code: a card for each, and on a click its other occurrences and the next questions.

import { showAnswer } from "./answers.js";
import { forEachChunk, onChunk, source } from "./chunks.js";
import { make } from "./dom.js";
import { onPlainClick } from "./elements.js";
import { address, fetchPart, fileName } from "./parts.js";
import { goToLine } from "./place.js";
import { closeMenu, menuItem, offerCard, openMenu } from "./popups.js";

/**
 * @typedef {object} Definition
 * @property {string} summary
 * @property {string} signature
 * @property {string} comment
 * @property {string} path
 * @property {number} line
 * @property {boolean} is_here
 * @property {string} precision
 * @property {string} basis
 *
 * @typedef {object} Card
 * @property {Definition | null} definition The likeliest.
 * @property {number} count
 * @property {boolean} is_complete
 * @property {string | null} reason Why it has no definition.
 * @property {[string, string][]} questions The word and the heading of each further one that suits.
 * @property {[string, string][]} pictures The address and the name of each.
 */

const NAMES = 'a[href^="?def="], a[href^="?refs="]';

/** @type {Map<string, Promise<Card | null>>} */
const cards = new Map();
let highlighted = "";

/** @param {HTMLAnchorElement} link */
const placeOf = (link) => /\d+:\d+/.exec(link.getAttribute("href") ?? "")?.[0] ?? "";

/** @param {string} place */
function cardAt(place) {
  const forget = () => (cards.delete(place), null);
  const card = cards.get(place) ?? fetchPart({ part: "card", at: place }).then((reply) => reply.json()).catch(forget);
  cards.set(place, card);
  return /** @type {Promise<Card | null>} */ (card);
}

/**
 * Parameters that are lined up under the first would leave a popup no room for them.
 * @param {string} signature
 */
const unaligned = (signature) => signature.replace(/\n[ \t]{5,}/g, "\n    ");

/** @param {Card | null} card */
function describe(card) {
  if (!card) return [];
  const remark = (/** @type {(Node | string)[]} */ ...parts) => make("p", { className: "facts" }, ...parts);
  if (!card.definition) return [remark(card.reason ?? "No definition")];
  const { summary, signature, comment, path, line, precision, basis } = card.definition;
  const others = card.count > 1 ? ` and ${card.count - 1} more` : "";
  return [
    signature && make("pre", {}, unaligned(signature)),
    comment && make("p", { className: "comment" }, comment),
    remark(make("span", {}, summary), make("span", { className: `precision ${precision}` }, basis)),
    remark(`${path}:${line}${others}${card.is_complete ? "" : "; there may be others"}`),
  ].filter((part) => part !== "");
}

/**
 * The address of a question about a name. If the file has changed when it is asked, the server goes by the spelling.
 * @param {string} word
 * @param {HTMLAnchorElement} link
 * @param {Record<string, string>} more
 */
function question(word, link, more = {}) {
  return address({ [word]: placeOf(link), ...more, version: source.dataset.version ?? "", name: link.textContent });
}

/** @param {HTMLAnchorElement} link */
async function goToDefinition(link) {
  const card = await cardAt(placeOf(link));
  const only = card?.count === 1 && card.is_complete && card.definition?.precision !== "name" ? card.definition : null;
  if (only?.is_here) await goToLine(only.line);
  else if (only || !card) location.assign(question("def", link));
  else await showAnswer(question("def", link, { list: "true" }));
}

/** @param {string} query */
export function searchAddress(query) {
  return `${document.body.dataset.base}/search?${new URLSearchParams({ query, project: fileName().project })}`;
}

/** @param {string} text */
export const quoted = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** @param {HTMLAnchorElement} link */
function offerQuestions(link) {
  const place = placeOf(link);
  /** @param {[string, string]} question */
  const ask = ([word, heading]) => menuItem(heading, address({ [word]: place }), () => showAnswer(question(word, link)));
  const items = [
    ...(link.dataset.definitionPlace ? [] : [menuItem("Go to definition", link.href, () => goToDefinition(link))]),
    ask(["refs", "References"]),
    ask(["decls", "Declarations"]),
    menuItem("Search for the text", searchAddress(quoted(link.textContent.replace(/^["<]|[">]$/g, "")))),
  ];
  const more = cardAt(place).then((card) => ({
    items: card ? [...card.questions.map(ask), ...card.pictures.map(([href, text]) => menuItem(text, href))] : [],
    about: describe(card),
  }));
  return openMenu(link, items, more);
}

/** @param {HTMLElement} chunk */
function markOccurrences(chunk) {
  chunk.querySelectorAll(".occurs").forEach((link) => link.classList.remove("occurs"));
  if (!highlighted || !chunk.textContent.includes(highlighted)) return;
  chunk.querySelectorAll(NAMES).forEach((link) => link.textContent === highlighted && link.classList.add("occurs"));
}

/** @param {string} name */
function highlight(name) {
  if (name === highlighted) return;
  highlighted = name;
  forEachChunk(markOccurrences);
}

export const highlightedName = () => highlighted;

onPlainClick(source, NAMES, (link, { detail }) => {
  const selection = getSelection();
  const endsSelecting = detail === 1 && selection?.type === "Range" && selection.containsNode(link, true);
  if (endsSelecting) return;
  highlight(link.textContent);
  if (detail < 2) return offerQuestions(link);
  closeMenu();
  return link.dataset.definitionPlace ? showAnswer(question("refs", link)) : goToDefinition(link);
});
// Before the menu closes, so that the first Escape leaves the marks.
const clear = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && !document.querySelector("#name-menu:popover-open") && highlight("");
addEventListener("keydown", clear, { capture: true });
offerCard(NAMES, async (link) => describe(await cardAt(placeOf(link))));
onChunk(markOccurrences);
