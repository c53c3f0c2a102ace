// A long list of references starts with its first rows, and fills in by itself.

import assert from "node:assert/strict";
import { assertAccessible, site } from "./harness.mjs";

const FILES = 400;

const browse = site(({ write }) => {
  write({ "pot.h": "int boil(void);\n" });
  for (let number = 0; number < FILES; number++) {
    write({ [`src/${number}.c`]: `#include "pot.h"\nint cook${number}(void) { return boil(); }\n` });
  }
});

browse("a page fills in", async ({ page, open }) => {
  await open("/refs?target=p/pot.h:1:5");
  await page.getByText(`${FILES + 1} results`, { exact: true }).waitFor();
  assert.deepEqual([await page.locator("a.s").count(), await page.locator(".whole-answer").count()], [FILES + 1, 0]);
});

browse("the panel fills in", async ({ page, open }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(/all=true/, (route) => held.then(() => route.continue()));
  await open("/xref/p/src/7.c");
  await page.locator("#src").getByText("boil", { exact: true }).click();
  await page.getByText("Callers", { exact: true }).click();
  const panel = page.locator("#answer-panel");
  await panel.getByText("Looking for the rest…").waitFor();
  await assertAccessible(page);
  release();
  await panel.getByText(`${FILES} results`, { exact: true }).waitFor();
  assert.equal(await panel.locator("a.s").count(), FILES);
});
