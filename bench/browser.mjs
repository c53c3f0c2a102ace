#!/usr/bin/env node
// How long Chromium takes to show a file's first screen, against a file of 100 lines.
//
//   cargo build --release && bench/browser.mjs target/release/symtrail TREE [--index FOLDER] [--rounds N]
//
// The time is the page's own: from the start of the navigation to the end of the first frame in which the asked line
// is in the window and uncovered. Each visit comes from another page of the site, with the assets cached and the file's
// page not. `--index` serves an index that already holds TREE under its folder's name.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

/** @type {typeof import("../.ci/node_modules/playwright-core")} */
const { chromium } = createRequire(new URL("../.ci/package.json", import.meta.url))("playwright-core");

const TARGET_RATIO = 3;
const BIG_BYTES = 25e6;

/** Time for the page before to finish what it does in the background. */
const SETTLE_MILLISECONDS = 400;

/** @typedef {{ name: string, bytes: number, lines: number }} File */
/** @typedef {{ label: string, file: File, line: number, times: number[] }} Visit */

/**
 * The C++ files nearest to 100 and to 10,000 lines, and the text file nearest to 25 MB.
 * @param {string} tree
 */
function chooseFiles(tree) {
  /** @type {File[]} */
  const files = [];
  for (const entry of fs.readdirSync(tree, { recursive: true, withFileTypes: true })) {
    const place = path.join(entry.parentPath, entry.name);
    const name = path.relative(tree, place).replaceAll(path.sep, "/");
    if (!entry.isFile() || name.startsWith(".git/")) continue;
    if (!name.endsWith(".cpp") && fs.statSync(place).size < BIG_BYTES / 5) continue;
    const text = fs.readFileSync(place, "latin1");
    if (!text.includes("\0")) files.push({ name, bytes: text.length, lines: text.split("\n").length - 1 });
  }
  /** @param {File[]} among @param {(file: File) => number} distance */
  const nearest = (among, distance) =>
    among.sort((a, b) => Math.abs(distance(a)) - Math.abs(distance(b)) || a.name.localeCompare(b.name))[0];
  const sources = files.filter(({ name }) => name.endsWith(".cpp"));
  if (sources.length === 0) throw new Error(`${tree} has no .cpp file`);
  return {
    small: nearest(sources, ({ lines }) => lines - 100),
    long: nearest(sources, ({ lines }) => lines - 10_000),
    big: nearest(files, ({ bytes }) => bytes - BIG_BYTES),
  };
}

/** Runs in each page, before its own scripts. */
function watchForLine() {
  const selector = `#src a[name="${location.hash.slice(1) || 1}"]`;
  const painted = new Promise((resolve) => {
    const look = () => {
      const number = document.querySelector(selector);
      const { x = 0, y = 0, width = 0, height = 0 } = number?.getBoundingClientRect() ?? {};
      if (!number || document.elementFromPoint(x + width / 2, y + height / 2) !== number) return requestAnimationFrame(look);
      // A message that is posted in a frame arrives once that frame has been painted.
      const channel = new MessageChannel();
      channel.port1.onmessage = () => resolve(performance.now());
      channel.port2.postMessage(null);
    };
    if (location.pathname.includes("/xref/")) requestAnimationFrame(look);
  });
  Object.assign(globalThis, { painted });
}

/**
 * @param {string} project The address of the project's top folder.
 * @param {Visit[]} visits
 * @param {number} rounds
 */
async function measure(project, visits, rounds) {
  const places = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const browser = await chromium.launch({ executablePath: places.find((place) => fs.existsSync(place)) });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.addInitScript(watchForLine);
    // The first round fills the browser's cache of assets, and is not counted.
    for (let round = 0; round <= rounds; round++) {
      for (const [index, { file, line, times }] of visits.entries()) {
        await page.goto(new URL("/", project).href);
        await sleep(SETTLE_MILLISECONDS);
        const name = file.name.split("/").map(encodeURIComponent).join("/");
        const reply = await page.goto(`${project}${name}?visit=${round}-${index}${line > 1 ? `#${line}` : ""}`);
        if (!reply?.ok()) throw new Error(`${file.name} did not open`);
        const time = await page.evaluate(() => Reflect.get(globalThis, "painted"));
        if (round > 0) times.push(time);
      }
    }
  } finally {
    await browser.close();
  }
}

/** @param {Visit[]} visits */
function report(visits) {
  const median = (/** @type {Visit} */ { times }) => times.sort((a, b) => a - b)[Math.floor(times.length / 2)];
  console.log(`| First screen of | File | Median | Ratio (target: at most ${TARGET_RATIO}) |\n|---|---|---|---|`);
  for (const visit of visits) {
    const { name, lines, bytes } = visit.file;
    const file = `${path.basename(name)}, ${lines.toLocaleString("en")} lines, ${(bytes / 1e6).toFixed(2)} MB`;
    const ratio = median(visit) / median(visits[0]);
    console.log(`| ${visit.label}, at line ${visit.line} | ${file} | ${median(visit).toFixed(0)} ms | ${ratio.toFixed(2)} |`);
    if (ratio > TARGET_RATIO) process.exitCode = 1;
  }
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { index: { type: "string" }, rounds: { type: "string", default: "11" } },
});
if (positionals.length !== 2 || !(Number(values.rounds) >= 1)) {
  throw new Error("usage: bench/browser.mjs BINARY TREE [--index FOLDER] [--rounds N]");
}
const [binary, tree] = positionals.map((place) => path.resolve(place));
const { small, long, big } = chooseFiles(tree);
const deep = (/** @type {File} */ { lines }) => Math.round(lines * 0.9);
/** @type {Visit[]} */
const visits = [
  { label: "A short file", file: small, line: 1, times: [] },
  ...[1, deep(long)].map((line) => ({ label: "A long C++ file", file: long, line, times: [] })),
  ...[1, deep(big)].map((line) => ({ label: "A big file", file: big, line, times: [] })),
];

const index = values.index ?? fs.mkdtempSync(path.join(os.tmpdir(), "symtrail-bench-"));
const server = spawn(binary, ["--index", index, "serve", "--listen", "0", ...(values.index ? [] : [tree])], {
  stdio: ["ignore", "pipe", "inherit"],
});
const ended = once(server, "exit");
try {
  const [base] = await Promise.race([once(readline.createInterface(server.stdout), "line"), ended]);
  while (await (await fetch(new URL("/api/progress", base))).json()) await sleep(200);
  await measure(new URL(`/xref/${encodeURIComponent(path.basename(tree))}/`, base).href, visits, Number(values.rounds));
  report(visits);
} finally {
  server.kill();
  await ended;
  if (!values.index) fs.rmSync(index, { recursive: true });
}
