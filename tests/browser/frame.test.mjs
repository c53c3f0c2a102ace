import assert from "node:assert/strict";
import path from "node:path";

import { assertAccessible, site } from "./harness.mjs";

const browse = site(({ root, write }) => {
  write({ "a.c": "int kettle;\n", "lib/PotLid.c": "1\n2\n3\n", "lib/Pot.c": "" });
  const others = Array.from({ length: 12 }, (_, at) => `q${at}`);
  others.forEach((name) => write({ [`../${name}/b.txt`]: "" }));
  return others.map((name) => path.join(root, name));
});

const focusedId = (page) => page.evaluate(() => document.activeElement.id);

browse("the skip link, the slash key and the arrows lead round a page", async ({ page, open }) => {
  await open("/xref/p/");
  await assertAccessible(page);
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  assert.equal(await focusedId(page), "main");
  await page.keyboard.press("/");
  assert.equal(await focusedId(page), "query");
  for (const key of ["Escape", "ArrowDown", "End", "Enter"]) await page.keyboard.press(key);
  await page.waitForURL("**/xref/p/a.c");
});

browse("t finds a file, and a line in it", async ({ page, open }) => {
  await open("/xref/p/");
  await page.keyboard.press("t");
  await page.keyboard.type("pot:2");
  await page.locator("#finder", { hasText: "2 files" }).waitFor();
  await assertAccessible(page);
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.waitForURL("**/xref/p/lib/PotLid.c#2");
});

browse("the help lists the page's keys, which rest while it is open", async ({ page, open, base }) => {
  await open("/xref/p/");
  await page.evaluate(async () => {
    const { onKey } = await import(document.querySelector("script[src$='/site.js']").src.replace("site.js", "keys.js"));
    onKey("q", () => (location.hash = "pressed"), "Do something here");
  });
  for (const key of ["?", "q"]) await page.keyboard.press(key);
  assert.match(await page.textContent("dialog"), /Everywhere.*Find a file.*On this page.*qDo something here/);
  assert.equal(page.url(), `${base}/xref/p/`);
  await assertAccessible(page);
  for (const key of ["Escape", "q"]) await page.keyboard.press(key);
  await page.waitForURL("**/#pressed");
});

browse("the theme follows the system until it is switched, and is then there from the first paint", async ({ page, open }) => {
  const isDark = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor !== "rgb(255, 255, 255)");
  await open("/");
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await isDark(), true);
  await page.emulateMedia({ colorScheme: "light" });
  await page.click("#theme");
  // Modules run after the first paint, so the theme must not need them.
  await page.route("**/site.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await page.reload();
  assert.equal(await isDark(), true);
  await page.unrouteAll();
  await page.reload();
  await page.click("#theme");
  assert.equal(await isDark(), false);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await isDark(), true);
});

browse("many projects can be filtered", async ({ page, open }) => {
  await open("/");
  await assertAccessible(page);
  await page.fill("#project-filter", "Q1");
  assert.deepEqual(await page.locator("#projects a:visible").allTextContents(), ["q1", "q10", "q11"]);
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.waitForURL("**/xref/q10/");
});
