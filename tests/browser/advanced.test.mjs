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
    await page.waitForURL("**project=*");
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

browse("picking a project ends a search of all, and the header says which one a cookie chose", async ({ page, open }) => {
  await open("/search?full=tea&searchall=true&n=2000");
  await page.getByLabel("Projects to search").getByRole("option", { name: "q" }).click();
  await page.getByLabel("Full search").press("Enter");
  await page.waitForURL("**project=q");
  assert.deepEqual(await files(page), ["b.txt"]);
  for (const address of ["/search?full=tea", "/search?advanced=true"]) {
    await open(address);
    assert.equal(await page.locator("#project").inputValue(), "q");
  }
});

browse("the address holds what a cookie chose, so that it can be shared", async ({ page, open }) => {
  await open("/search?full=tea&sort=fullpath&project=p");
  await open("/search?full=tea");
  assert.match(page.url(), /\?full=tea&sort=fullpath&project=p$/);
});

for (const javaScriptEnabled of [true, false]) {
  browse(
    `the top box adds to the fields, ${javaScriptEnabled ? "with" : "without"} scripts`,
    async ({ page, open }) => {
      await open("/search?full=tea&nn=0");
      await page.locator("#query").fill("int");
      await page.locator("#query").press("Enter");
      await page.waitForURL(/query=int.*full=tea/);
      await page.locator("#results").getByText("Results 1 – 2 of 2").waitFor();
      assert.equal(await page.getByLabel("Full search").inputValue(), "tea");
    },
    { javaScriptEnabled },
  );
}

browse("an unknown type suggests the search without it", async ({ page, open }) => {
  await open("/search?full=tea&type=klingon&nn=0");
  assert.deepEqual(await page.locator(".steps code").allTextContents(), ["full:tea"]);
});
