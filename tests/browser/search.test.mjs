import assert from "node:assert/strict";

import { assertAccessible, PHONE, site } from "./harness.mjs";

const HOSTILE = `<img src=x onerror=alert(1)>"'#?%.c`;
const numbered = (count, line) => Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join("");

const browse = site(({ write }) =>
  write({
    "lib/kettle.c": numbered(400, (n) => (n === 20 ? "void boil_water(void) {}" : `int line_${n};`)),
    "lib/kettle.h": "void boil_water(void);\n",
    "app/main.py": numbered(12, () => "boil_water()  # brew"),
    [`odd/${HOSTILE}`]: "// <script>alert(2)</script>\n",
  }),
);

/** Longer than the pause that earns an entry of the history. */
const pause = (page) => page.waitForTimeout(1100);
const titled = (page, text) => page.locator(".pagetitle", { hasText: text }).waitFor();
const focused = (page) => page.evaluate(() => document.activeElement.textContent || document.activeElement.id);

browse("results follow the typing, and Back and Forward step between pauses", async ({ page, open, base }) => {
  await open("/");
  await page.keyboard.insertText("boil_water");
  await titled(page, "of 3");
  assert.deepEqual(await page.locator(".group").allTextContents(), ["Definitions", "Declarations", "Uses"]);
  await assertAccessible(page);
  await pause(page);
  await page.keyboard.insertText(" brew");
  await titled(page, "of 1");
  assert.equal(page.url(), `${base}/search?query=boil_water+brew`);

  await page.goBack();
  await titled(page, "of 3");
  assert.equal(await page.inputValue("#query"), "boil_water");
  await page.goBack();
  await page.locator(".home").waitFor();
  assert.equal(await page.inputValue("#query"), "");
  await page.goForward();
  await page.locator("a.s").first().click();
  await page.waitForURL("**/kettle.c#20");
  await page.goBack();
  await titled(page, "of 3");
  await page.goBack();
  await page.locator(".home").waitFor();
});

browse("one request is out at a time, only the newest waits, and a burst is one entry", async ({ page, open }) => {
  await open("/");
  const asked = [];
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/search/so-far*", async (route) => {
    asked.push(new URL(route.request().url()).searchParams.get("query"));
    await held;
    await route.continue();
  });
  const entries = await page.evaluate(() => {
    const box = document.getElementById("query");
    for (box.value of ["b", "br", "bre", "brew"]) box.dispatchEvent(new Event("input"));
    return history.length;
  });
  release();
  await page.waitForURL("**/search?query=brew");
  assert.deepEqual(asked, ["b", "brew"]);
  assert.equal(await page.evaluate(() => history.length), entries + 1);
});

browse("a half-typed query keeps the results and says what it lacks", async ({ page, open }) => {
  await open("/search?query=brew");
  await page.fill("#query", 'brew "boil');
  await page.locator("#query-fault", { hasText: "never closed" }).waitFor();
  await titled(page, "of 1");
  await assertAccessible(page);
  await page.keyboard.press("Enter");
  await page.locator(".failure pre").waitFor();
  await assertAccessible(page);
  await page.keyboard.type('"');
  await titled(page, "of 1");
  assert.equal(await page.locator("#query-fault").isVisible(), false);
});

browse("typing on a file page covers it, and Escape or Back returns to the same place", async ({ page, open }) => {
  await open("/xref/p/lib/kettle.c#300");
  await page.waitForFunction(() => scrollY > 1000);
  const place = () => page.evaluate(() => [location.href, Math.round(scrollY)]);
  const before = await place();
  for (const leave of [() => page.keyboard.press("Escape"), () => page.goBack()]) {
    await page.keyboard.press("/");
    await page.keyboard.type("brew #");
    await page.locator(".how-read", { hasText: "#" }).waitFor();
    await leave();
    await page.locator("#quick-results").waitFor({ state: "hidden" });
    assert.deepEqual([await place(), await page.inputValue("#query")], [before, ""]);
  }
  await page.goForward();
  await titled(page, "of 1");
  await page.press("#query", "Enter");
  await page.waitForURL("**/search?query=brew+%23&project=p");
  await page.goBack();
  await page.waitForURL(before[0]);
});

browse("fields, their values and symbols complete", async ({ page, open }) => {
  await open("/");
  for (const [typed, completion] of [["lan", "lang:"], ["p", "lang:python"], [" boi", "boil_water"]]) {
    await page.keyboard.insertText(typed);
    await page.locator("#completions > :first-child code").getByText(completion, { exact: true }).waitFor();
    await page.keyboard.press("ArrowDown");
    const active = await page.getByRole("combobox", { name: "Search", expanded: true }).getAttribute("aria-activedescendant");
    assert.equal(await page.textContent(`#${active} code`), completion);
    if (completion === "boil_water") await assertAccessible(page);
    await page.keyboard.press("Enter");
  }
  await page.waitForURL("**/search?query=lang%3Apython+boil_water");
  assert.equal(await page.locator("#completions").isVisible(), false);
});

browse("arrows walk the results, brackets unfold them, and Enter opens one", async ({ page, open }) => {
  await open("/search?query=boil_water");
  const lines = () => page.locator(".con").first().locator(".l").allTextContents();
  for (const key of ["/", "ArrowDown", "["]) await page.keyboard.press(key);
  await page.locator(".context").nth(3).waitFor();
  await page.getByRole("button", { name: "Show lines below" }).click();
  await page.locator(".context").nth(7).waitFor();
  assert.equal((await lines()).join(), "16,17,18,19,20,21,22,23,24");
  await assertAccessible(page);
  await page.locator("a.s").first().press("ArrowUp");
  assert.equal(await focused(page), "query");
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.waitForURL("**/kettle.c#17");
});

browse(
  "without JavaScript, a search can be made, filtered and read whole",
  async ({ page, open }) => {
    await open("/");
    assert.equal(await page.locator("#theme").isVisible(), false);
    await page.fill("#query", "boil_watr");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "Did you mean boil_water 3 files" }).click();
    await page.getByRole("link", { name: "Python 1" }).click();
    assert.equal(await page.textContent(".how-read"), "Files that contain boil_water in any case and are in Python");
    await page.getByRole("link", { name: "all 12 lines" }).click();
    await page.waitForURL("**/more/**");
    assert.equal(await page.locator("#more a.s").count(), 12);
  },
  { javaScriptEnabled: false },
);

browse("hostile names and queries stay text", async ({ page, open }) => {
  await open("/");
  await page.fill("#query", "path:odd/");
  await page.locator("#completions", { hasText: "<img src=x" }).waitFor();
  await page.fill("#query", "<script>alert(2)</script>");
  await page.locator(".f", { hasText: HOSTILE }).waitFor();
  await page.fill("#query", '"<img src=x onerror=alert(3)>');
  await page.locator("#query-fault", { hasText: "<img src=x" }).waitFor();
  for (const key of ["Escape", "t"]) await page.keyboard.press(key);
  await page.keyboard.insertText("onerror");
  await page.locator("#found-files > :only-child", { hasText: HOSTILE }).waitFor();
  assert.equal(await page.locator("img[src=x], main script").count(), 0);
  await page.keyboard.press("Enter");
  await page.locator("#src", { hasText: "alert(2)" }).waitFor();
});

browse(
  "on a phone nothing overflows, and a tap on a number unfolds",
  async ({ page, open }) => {
    for (const address of ["/", "/search?query=boil_watr", "/more/p/app/main.py?query=brew", "/search?query=boil"]) {
      await open(address);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width, address);
    }
    await page.locator("a.s .l", { hasText: "20" }).tap();
    await page.locator(".context").nth(7).waitFor();
    await page.getByRole("button", { name: "Menu" }).tap();
    await page.getByRole("link", { name: "Status" }).waitFor();
    await assertAccessible(page);
  },
  { ...PHONE, hasTouch: true },
);
