import assert from "node:assert/strict";

import { PHONE, assertAccessible, site } from "./harness.mjs";

const browse = site(({ write }) =>
  write({
    "pot.c": `struct ops { int (*boil)(void); int heat; };
int pot_boil(void) { return 1; }
struct ops pot = { .boil = pot_boil, .heat = 3 };
int cook(struct ops *ops) { return ops->boil() + ops->heat; }
`,
    "tests/check.c": `#include "../pot.c"\nint check(void) { return pot.heat; }\n`,
  }),
);

browse("the panel filters references by reads, writes and files", async ({ page, open }) => {
  await open("/xref/p/pot.c");
  await page.locator('#src a[href="?refs=1:37"]').click();
  await page.getByRole("menuitem", { name: "References" }).click();
  const panel = page.locator("#answer-panel");
  const lines = async (summary) => {
    await panel.getByText(summary, { exact: true }).waitFor();
    return panel.locator("a.s .l").allTextContents();
  };
  assert.deepEqual(await lines("4 results"), ["1", "3", "4", "2"]);
  await panel.getByRole("link", { name: "Writes", exact: true }).click();
  assert.deepEqual(await lines("1 result"), ["3"]);
  await panel.getByRole("link", { name: "Reads" }).click();
  assert.deepEqual(await lines("2 results"), ["4", "2"]);
  await assertAccessible(page);
  await panel.getByLabel("No tests").check();
  await panel.getByRole("button", { name: "Apply" }).click();
  assert.deepEqual(await lines("1 result"), ["4"]);
  assert.match(page.url(), /\/pot\.c$/);
});

browse(
  "a chain of calls is asked for from a function's page, and drawn",
  async ({ page, open }) => {
    await open("/callees?target=cook");
    await page.getByRole("link", { name: "Path to…" }).click();
    await page.locator("input[name=to]:focus").pressSequentially("pot_boil");
    await page.keyboard.press("Enter");
    await page.getByText("1 chain of 1 call").waitFor();
    assert.deepEqual(await page.locator("svg .node .name").allTextContents(), ["cook", "pot_boil"]);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    await assertAccessible(page);
  },
  PHONE,
);
