// The real binary on a scratch tree, seen through Chromium or Firefox. Run one file with
//   SYMTRAIL=target/debug/symtrail node --test tests/browser/NAME.test.mjs

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { after, before, test } from "node:test";

const require = createRequire(new URL("../../.ci/package.json", import.meta.url));
const { chromium, firefox } = require("playwright-core");
const axe = require("axe-core");

/** Long enough for a loaded machine. No test measures speed. */
const PATIENCE = 60_000;

export const PHONE = { viewport: { width: 390, height: 800 } };

/** The program of that name on the `PATH`, if there is one. */
export function program(name) {
  const places = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name));
  return places.find((place) => fs.existsSync(place));
}

export const launch = () => chromium.launch({ executablePath: program("chromium") });

/** The channel is what lets Playwright drive a stock Firefox, over WebDriver BiDi. Playwright 1.66 needs a newer one than Debian's. */
export const launchFirefox = () => firefox.launch({ channel: "moz-firefox", executablePath: program("firefox-esr") });

/**
 * Serves the tree `p` under `/source` for the tests of one file. `prepare` gets `{ root, write, commit, git }`, and may
 * return more arguments for `serve`. Paths given to `write` start in `p`.
 */
export function site(prepare, launchBrowser = launch) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "symtrail-")));
  const tree = path.join(root, "p");
  const env = { ...process.env, HOME: root, SYMTRAIL_INDEX: path.join(root, "index"), GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: tree, env, stdio: "pipe" });
  const write = (files) => {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(tree, name)), { recursive: true });
      fs.writeFileSync(path.join(tree, name), content);
    }
  };
  const commit = (message, files) => {
    write(files);
    git("init", "--initial-branch=main");
    git("add", "--all");
    git("commit", "-m", message);
  };
  let server, browser, base;

  before(async () => {
    fs.mkdirSync(tree);
    const more = prepare({ root, write, commit, git }) ?? [];
    const args = ["serve", "--listen", "0", "--base-path", "/source", tree, ...more];
    server = spawn(path.resolve(process.env.SYMTRAIL), args, { env, stdio: ["ignore", "pipe", "ignore"] });
    const [url] = await once(readline.createInterface(server.stdout), "line");
    base = url.replace(/\/$/, "");
    while (await (await fetch(`${base}/api/progress`)).json()) await new Promise((done) => setTimeout(done, 50));
    browser = await launchBrowser();
  });
  after(async () => {
    await browser?.close();
    server?.kill();
    if (server) await once(server, "exit");
    fs.rmSync(root, { recursive: true });
  });

  /**
   * A test in a fresh browser context, made with Playwright's `options`. `body` gets `{ page, open, base, write }`.
   * Any console error, uncaught exception, dialog or request to another host fails it.
   */
  return (name, body, options = {}) =>
    test(name, async () => {
      const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
      context.setDefaultTimeout(PATIENCE);
      const page = await context.newPage();
      const faults = [];
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
      page.on("request", (request) => request.url().startsWith(base) || faults.push(`a request to ${request.url()}`));
      try {
        await body({ page, base, write, open: (address) => page.goto(base + address) });
        assert.deepEqual(faults, []);
      } finally {
        await context.close();
      }
    });
}

/** Fails on any serious or critical finding of axe-core, in either theme. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const findings = serious.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html}`);
    assert.deepEqual(findings, []);
  }
}
