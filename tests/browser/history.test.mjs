import assert from "node:assert/strict";

import { PHONE, assertAccessible, site } from "./harness.mjs";
import { lineInView, nameAt, numbered } from "./reading.mjs";

const lines = (count, name) => numbered(count, (line) => `int ${name}${line};`);
const COOK = '#include "lid.h"\nint cook(void) { return lift(1); }\n';

let first;

const browse = site(({ commit, git, write }) => {
  commit("First", {
    "pot.c": `${lines(300, "a")}int heat = 1;\n${lines(300, "b")}`,
    "cook.c": COOK,
    "lid.h": `${lines(30, "lid")}int lift(int n) { return n; }\n`,
    "gone.txt": "one\nkettle\n",
    "mode.sh": "true\n",
    "dos.txt": "one\r\n",
  });
  first = String(git("rev-parse", "HEAD")).trim();
  git("mv", "lid.h", "cover.h");
  git("rm", "gone.txt");
  commit("Second", {
    "pot.c": `${lines(100, "new")}${lines(300, "a")}int heat = 2; /* hot */\n${lines(300, "b")}`,
    "cover.h": `// A cover.\n${lines(30, "lid")}long lift(long n) { return n; }\n`,
    "dos.txt": "two\r\n",
  });
  git("update-index", "--chmod=+x", "mode.sh");
  git("commit", "-m", "Mode");
  for (let number = 1; number <= 24; number++) commit(`Count ${number}`, { "count.txt": "tick\n".repeat(number) });
  write({ "untracked.c": "int u;\n" });
});

const topOf = (locator) => locator.evaluate((element) => Math.round(element.getBoundingClientRect().top));

browse("a search of history goes on when asked, and can be stopped", async ({ page, open }) => {
  await open("/history/p/");
  await page.getByLabel("Text that was added or removed").fill("tick");
  await page.getByRole("button", { name: "Find commits" }).click();
  await page.getByRole("link", { name: "Older commits" }).waitFor();
  assert.equal(await page.locator("#commits article").count(), 10);
  await assertAccessible(page);

  await page.route("**/commits?*cursor=*", () => {}, { times: 1 });
  await page.getByRole("link", { name: "Older commits" }).click();
  await page.getByRole("button", { name: "Stop" }).click();
  await page.locator("#searching").waitFor({ state: "detached" });
  assert.equal(await page.locator("#commits article").count(), 10);
  for (const count of [20, 24]) {
    await page.getByRole("link", { name: "Older commits" }).click();
    await page.locator("#commits article").nth(count - 1).waitFor();
  }
  await page.getByText("No older commit matches.").waitFor();
  assert.equal(await page.locator("#commits h2").last().textContent(), "Count 1");
});

browse("the file before a change opens at the line that was changed", async ({ page, open }) => {
  await open("/xref/p/pot.c?a=true#401");
  await page.locator('[name="401"] + .blame .r').click();
  await page.getByRole("menuitem", { name: "The file before this change" }).click();
  await page.waitForURL(`**/pot.c?r=${first}#301`);
});

browse("a permalink keeps `?line=`, and an untracked file says that it has none", async ({ page, open }) => {
  await open("/xref/p/pot.c?line=350");
  await lineInView(page, 350);
  await page.keyboard.press("y");
  await page.waitForURL(/\?r=[0-9a-f]{40}#350$/);
  await open("/xref/p/untracked.c");
  await page.locator("#permalink").click();
  await page.getByText("This file is not committed").waitFor();
});

browse("an open panel does not answer about another name once lines are added", async ({ page, open, base, write }) => {
  await open("/xref/p/untracked.c");
  await nameAt(page, 1, "u").dblclick();
  await page.locator("#answer-panel").getByText("Complete").waitFor();
  write({ "untracked.c": "int v;\nint u;\n" });
  while (!(await (await fetch(`${base}/raw/p/untracked.c`)).text()).includes("v")) await page.waitForTimeout(50);
  await page.reload();
  await page.locator("#answer-panel").getByText("has changed since this was asked").waitFor();
  assert.equal(await page.locator("#answer-panel h1").textContent(), "References of u");
  assert.equal(await page.locator("#answer-panel").getByText("Complete").count(), 0);
});

browse("an old revision says so when scrolled, and its definitions and its search stay there", async ({ page, open }) => {
  await open(`/xref/p/pot.c?r=${first}#500`);
  await lineInView(page, 500);
  assert.ok((await topOf(page.locator(".revision-tag"))) > 0);
  await open(`/xref/p/cook.c?r=${first}`);
  await nameAt(page, 2, "lift").dblclick();
  await page.locator("#answer-panel a.s").click();
  await page.waitForURL(`**?r=${first}#31`);

  await open(`/xref/p/gone.txt?r=${first}`);
  await page.getByRole("button", { name: "Wrap" }).and(page.locator("[aria-pressed]")).waitFor();
  await page.keyboard.press("f");
  await page.locator(".asking input").fill("kettle");
  await page.keyboard.press("Enter");
  await page.locator("#more a.s").click();
  await page.waitForURL(`**/gone.txt?r=${first}#2`);
});

browse("a diff has colours and links, and unfolds in place", async ({ page, open }) => {
  await open(`/diff/p/pot.c?r1=${first}&r2=HEAD`);
  assert.equal(await page.locator(".added .tc").textContent(), "/* hot */");
  assert.match(await page.locator(".removed a", { hasText: "heat" }).getAttribute("href"), /\?refs=301:5&r=/);
  await assertAccessible(page);
  const gap = page.locator(".gap a").first();
  await gap.scrollIntoViewIfNeeded();
  const top = await topOf(gap);
  await gap.click();
  await page.locator("#L106").waitFor();
  assert.ok(Math.abs((await topOf(page.locator("#L106"))) - top) <= 1);
});

browse("a change of mode says so, and the patch of a CRLF file keeps its line ends", async ({ page, open, base }) => {
  await open("/commit/p?r=HEAD~24");
  await page.getByText("mode changed from 100644 to 100755").waitFor();
  await open(`/diff/p/dos.txt?r1=${first}`);
  const href = await page.getByRole("link", { name: "Download" }).getAttribute("href");
  assert.match(await (await fetch(`${base}/diff/p/dos.txt${href}`)).text(), /\n-one\r\n\+two\r\n$/);
});

browse("revisions on different pages of a log can be compared", async ({ page, open }) => {
  await open("/history/p/count.txt?n=5");
  await page.locator('[name="r2"]').nth(1).click();
  await page.getByRole("link", { name: "Older" }).click();
  await page.getByText("picked on another page").waitFor();
  await page.locator('#revisions [name="r1"]').nth(2).click();
  await page.getByRole("button", { name: "Compare" }).click();
  await page.locator("#difftable").waitFor();
  assert.equal(await page.locator(".added").count(), 23 - 17);
});

browse(
  "on a phone, a log shows authors and dates, and a search of history fits",
  async ({ page, open }) => {
    await open("/history/p/pot.c");
    const byline = await page.locator(".byline").first().evaluate((it) => getComputedStyle(it, "::before").content);
    assert.match(byline, /Test.*\d{4}/);
    await open("/commits?regex=heat");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  },
  PHONE,
);
