// The lines of the file. They come in chunks, each of which is in the page, asleep in a `<noscript>`, or, in a big
// file, still on the server. Margins stand for the last kind, so the scroll bar covers the whole file.

import { make, one } from "./dom.js";
import { afterFirstScreen, onViewChange, say } from "./elements.js";
import { fetchPart } from "./parts.js";

const CHUNK_LINES = 100;
const LINE_PIXELS = 20;

/** Browsers cannot lay out a page that is much taller. */
const MAX_PIXELS = 15e6;

/** Of a big file. */
const MAX_CHUNKS = 100;

/** How long chunks are woken before the browser gets a turn. */
const SLICE_MILLISECONDS = 8;

export const source = one("#src");
export const lineCount = Number(source.dataset.lines);
export const isPartial = "partial" in source.dataset;

const body = one("#src > pre");
const absentLinePixels = Math.min(LINE_PIXELS, MAX_PIXELS / lineCount);

/** @param {HTMLElement} chunk */
export const firstLineOf = (chunk) => Number(chunk.dataset.line);
/** @param {HTMLElement} chunk */
export const lastLineOf = (chunk) => Math.min(lineCount, firstLineOf(chunk) + CHUNK_LINES - 1);
/** @param {number} line */
const chunkStart = (line) => line - ((line - 1) % CHUNK_LINES);
const inOrder = () => /** @type {HTMLElement[]} */ ([...body.children]);

/** By first line, oldest first. */
const chunks = new Map(inOrder().map((chunk) => [firstLineOf(chunk), chunk]));

/** @type {Map<HTMLElement, HTMLAnchorElement[]>} The line numbers of each chunk that is awake. */
const awake = new Map();

/** @type {((chunk: HTMLElement, numbers: HTMLAnchorElement[]) => void)[]} */
const listeners = [];

/** @type {Map<number, Promise<void>>} */
const fetching = new Map();

/** @param {(typeof listeners)[number]} visit */
export function forEachChunk(visit) {
  awake.forEach((numbers, chunk) => visit(chunk, numbers));
}

/** @param {(typeof listeners)[number]} visit Gets each chunk that is awake, now and later. */
export function onChunk(visit) {
  listeners.push(visit);
  forEachChunk(visit);
}

/** @param {HTMLElement} chunk */
function wake(chunk) {
  let numbers = awake.get(chunk);
  if (numbers) return numbers;
  if (chunk.firstElementChild?.localName === "noscript") chunk.innerHTML = chunk.textContent;
  numbers = /** @type {HTMLAnchorElement[]} */ ([...chunk.querySelectorAll(".l, .hl")]);
  awake.set(chunk, numbers);
  for (const visit of listeners) visit(chunk, numbers);
  return numbers;
}

/**
 * The anchor of a line, once its chunk is in the page. `undefined` if it cannot be had.
 * @param {number} line
 */
export async function needLine(line) {
  const first = chunkStart(line);
  if (!chunks.has(first) && line >= 1 && line <= lineCount) {
    const failed = (/** @type {Error} */ error) => say(`Line ${line} could not be loaded: ${error.message}.`);
    if (!fetching.has(first)) fetching.set(first, fetchChunk(first).catch(failed).finally(() => fetching.delete(first)));
    await fetching.get(first);
  }
  const chunk = chunks.get(first);
  return chunk && wake(chunk)[line - first];
}

/** @param {number} first */
async function fetchChunk(first) {
  const markup = await (await fetchPart({ part: "lines", line: first })).text();
  const chunk = /** @type {HTMLElement} */ (make("div", { innerHTML: markup }).firstElementChild);
  const inView = chunksInView();
  const topBefore = inView[0]?.getBoundingClientRect().top;
  body.insertBefore(chunk, inOrder().find((other) => firstLineOf(other) > first) ?? null);
  chunks.set(first, chunk);
  const oldest = chunks.size > MAX_CHUNKS && [...chunks.values()].find((other) => !inView.includes(other));
  if (oldest) {
    oldest.remove();
    chunks.delete(firstLineOf(oldest));
    awake.delete(oldest);
  }
  spaceOut();
  const shift = inView[0]?.getBoundingClientRect().top - topBefore;
  if (Math.abs(shift) >= 1) scrollBy(0, shift);
}

function spaceOut() {
  let last = 0;
  for (const chunk of inOrder()) {
    chunk.style.marginTop = `${(firstLineOf(chunk) - last - 1) * absentLinePixels}px`;
    last = lastLineOf(chunk);
  }
  body.style.paddingBottom = `${(lineCount - last) * absentLinePixels}px`;
}

/**
 * The index of the last element that starts above `y`, or 0.
 * @param {ArrayLike<Element>} elements
 * @param {number} y
 */
function indexAt(elements, y) {
  let [low, high] = [0, elements.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (elements[middle].getBoundingClientRect().top <= y) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function chunksInView() {
  const all = inOrder();
  const near = all.slice(indexAt(all, 0), indexAt(all, innerHeight) + 1);
  return near.filter((chunk) => chunk.getBoundingClientRect().bottom > 0 && chunk.getBoundingClientRect().top < innerHeight);
}

/** Where the code starts in the window, below whatever sticks to its top. */
export function topEdge() {
  return one("#pinned-scopes").getBoundingClientRect().top;
}

/** The first line in view. Between chunks, it is reckoned. */
export function topLine() {
  const y = topEdge() + 1;
  const chunk = inOrder()[indexAt(body.children, y)];
  if (!chunk) return 1;
  const { top, bottom } = chunk.getBoundingClientRect();
  if (y < top) return Math.max(1, firstLineOf(chunk) - Math.ceil((top - y) / absentLinePixels));
  if (y > bottom) return Math.min(lineCount, lastLineOf(chunk) + Math.ceil((y - bottom) / absentLinePixels));
  return firstLineOf(chunk) + indexAt(wake(chunk), y);
}

/**
 * A copy of a line's highlighted text.
 * @param {number} line
 */
export async function copyOfLine(line) {
  const copy = make("span");
  let node = (await needLine(line))?.nextSibling;
  for (; node && !(node instanceof Element && node.matches(".l, .hl")); node = node.nextSibling) {
    if (!(node instanceof Element && node.matches(".blame, .run, .cut, .stretch"))) copy.append(node.cloneNode(true));
  }
  if (copy.lastChild instanceof Text) copy.lastChild.data = copy.lastChild.data.replace(/\n$/, "");
  return copy;
}

let isFilling = false;

/** Brings in the chunks in view and next to it. One request is out at a time, however far the scroll bar is dragged. */
export async function fillView() {
  const inView = chunksInView();
  inView.forEach(wake);
  if (!isPartial || isFilling) return;
  const neighbours = inView.flatMap((chunk) => [firstLineOf(chunk) - 1, lastLineOf(chunk) + 1]);
  const isAbsent = (/** @type {number} */ line) => line >= 1 && line <= lineCount && !chunks.has(chunkStart(line));
  const [line, scrolled] = [(inView.length > 0 ? neighbours : [topLine()]).find(isAbsent), scrollY];
  if (!line) return;
  isFilling = true;
  const number = await needLine(line);
  isFilling = false;
  if (!number) return;
  if (inView.length === 0 && scrollY === scrolled) scrollBy(0, number.getBoundingClientRect().top - topEdge());
  await fillView();
}

/** The browser's own find needs every line. */
async function wakeAll() {
  let pause = 0;
  for (const chunk of chunks.values()) {
    if (performance.now() > pause) {
      await new Promise((resolve) => setTimeout(resolve));
      pause = performance.now() + SLICE_MILLISECONDS;
    }
    if (chunk.isConnected) wake(chunk);
  }
}

if (isPartial) spaceOut();
inOrder().filter((chunk) => chunk.firstElementChild?.localName !== "noscript").forEach(wake);
onViewChange(fillView);
afterFirstScreen().then(wakeAll);
