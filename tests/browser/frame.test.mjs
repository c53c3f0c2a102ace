import assert from "node:assert/strict";

import { assertAccessible, site } from "./harness.mjs";

const browse = site(({ write }) => write({ "a.c": "int kettle;\n" }));

browse("the slash key leads to the search box", async ({ page, open }) => {
  await open("/xref/p/");
  await assertAccessible(page);
  await page.keyboard.press("/");
  assert.equal(await page.evaluate(() => document.activeElement.id), "query");
});
