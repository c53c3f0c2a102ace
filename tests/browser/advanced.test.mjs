import assert from "node:assert/strict";
import path from "node:path";

import { assertAccessible, PHONE, site } from "./harness.mjs";

const browse = site(({ root, write }) => {
  write({ "a.c": "// tea\n\nint kettle;\nint pot;\n", "z.c": "int tea;\n", "../q/b.txt": "tea\n" });
  return [path.join(root, "q")];
});

const files = (page) => page.locator("td.f").allTextContents();

browse(
  "the six fields search, sort and keep their project without scripts",
  async ({ page, open }) => {
    await open("/search?advanced=true");
    await page.getByLabel("Full search").fill("tea");
    await page.getByLabel("Projects to search").selectOption("p");
    await page.getByLabel("Full search").press("Enter");
    await page.waitForURL("**full=tea**");
    assert.deepEqual(await files(page), ["z.c", "a.c"]);
    await page.getByRole("link", { name: "path", exact: true }).click();
    await open("/search?full=tea");
    assert.deepEqual(await files(page), ["a.c", "z.c"]);
    await page.getByRole("link", { name: "Search all projects" }).click();
    await page.waitForURL("**searchall=true");
    assert.deepEqual(await files(page), ["a.c", "z.c", "b.txt"]);
  },
  { javaScriptEnabled: false },
);

browse(
  "the form is accessible and fits a phone",
  async ({ page, open }) => {
    for (const address of ["/search?advanced=true", "/search?full=int.tea&project=p", "/xref/"]) {
      await open(address);
      await assertAccessible(page);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), address);
    }
  },
  PHONE,
);

browse("old addresses end at their line", async ({ page, open }) => {
  const lines = { "/xref/p/a.c?h=3": 3, "/xref/p/a.c?h=3#4": 4, "/xref/p/a.c?fi=pot": 4, "/s?defs=kettle": 3, "/search?full=pot": 4 };
  for (const [address, line] of Object.entries(lines)) {
    await open("/");
    await open(address);
    await page.locator(`#src .picked[name="${line}"]`).waitFor();
  }
});
