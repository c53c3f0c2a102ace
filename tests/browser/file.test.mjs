import assert from "node:assert/strict";

import { assertAccessible, PHONE, site } from "./harness.mjs";
import { lineInView, nameAt, numbered, pickedLines } from "./reading.mjs";

const HEADER = `struct Kettle {
  /// Heats the <b>water</b>.
  virtual int boil(int degrees);
};
`;

// boil is defined on line 2, stir on 5, and cook on 6. cook calls both, on lines 207 and 208.
const COOK = `#include "kettle.h"
int Kettle::boil(int degrees) {
  return degrees;
}
int stir() { return 1; }
int cook(Kettle kettle) {
${numbered(200, (step) => `  int step${step} = ${step};`)}  kettle.boil(90);
  return stir(); // ${"and so on ".repeat(40)}
}
${numbered(60, () => "//")}`;

// pour is used on line 64.
const POUR = `${numbered(60, (line) => `/// Remark ${line}.`)}int pour(int cups,
         int spoons) { return cups + spoons; }
int serve() {
  return pour(1, 2);
}
`;

const HOSTILE = `<img src=x onerror=alert(1)>#?%"'`;

const browse = site(({ commit, write }) => {
  commit("Fill the <b>kettle</b>", { "src/kettle.h": HEADER.replace("Heats", "Warms"), "src/cook.cpp": COOK });
  commit("Say it better", { "src/kettle.h": HEADER, "tea.cpp": '#include "src/kettle.h"\nint tea(Kettle k) { return k.boil(80); }\n' });
  write({ [`${HOSTILE}/${HOSTILE}.c`]: "int odd;\nint use(void) { return odd; }\n", "empty.c": "" });
  write({ "instructions/for/serving/afternoon/visitors/pouring.cpp": POUR });
  write(Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`many/${1000 + index}.txt`, "x\n"])));
});

const item = (page, name) => page.getByRole("menuitem", { name, exact: true });
const waitForHash = (page, hash) => page.waitForFunction((hash) => location.hash === hash, hash);

browse("a name leads to its definition, and Back returns to the same place", async ({ page, open }) => {
  await open("/xref/p/src/cook.cpp#200");
  await lineInView(page, 200);
  await page.mouse.move(700, 100);
  await page.evaluate(() => new Promise((done) => (addEventListener("scrollend", done), scrollBy(0, 77))));
  const place = await page.evaluate(() => scrollY);
  await nameAt(page, 208, "stir").click();
  assert.deepEqual(await page.locator(".occurs").allTextContents(), ["stir", "stir"]);
  await page.keyboard.press("Enter");
  await waitForHash(page, "#5");
  await lineInView(page, 5);
  await page.goBack();
  await page.waitForFunction((place) => scrollY === place, place);

  await nameAt(page, 207, "boil").click();
  await item(page, "Declarations").click();
  await page.locator("#answer-panel a.s").click();
  await page.waitForURL(/kettle\.h#3$/);
  await page.goBack();
  await page.waitForFunction((place) => scrollY === place, place);
});

browse("the menu offers what suits a name, and a modified click is a link", async ({ page, open }) => {
  await open("/xref/p/tea.cpp");
  await nameAt(page, 2, "Kettle").click();
  await item(page, "Derived types").waitFor();
  assert.match(await item(page, "Hierarchy").getAttribute("href"), /^\/source\/hierarchy\?target=p%2Ftea.cpp%3A2%3A9/);
  assert.equal(await item(page, "Callers").count(), 0);
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.locator(":focus").textContent(), "References");
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(":focus").textContent(), "Kettle");

  const opened = page.context().waitForEvent("page");
  await nameAt(page, 2, "boil").click({ modifiers: ["Control"] });
  await (await opened).waitForURL(/cook\.cpp#2$/);
});

browse("the card shows the signature, the header's comment and the place", async ({ page, open }) => {
  await open("/xref/p/tea.cpp");
  await nameAt(page, 2, "boil").hover();
  const card = page.getByRole("tooltip");
  assert.equal(await card.locator("pre").textContent(), "int Kettle::boil(int degrees)");
  assert.equal(await card.locator(".comment").textContent(), "Heats the <b>water</b>.");
  assert.match(await card.textContent(), /by scope.*src\/cook\.cpp:2$/);
  await page.mouse.move(700, 700);
  await card.waitFor({ state: "hidden" });
  await nameAt(page, 2, "tea").focus();
  await page.keyboard.press("Tab");
  await card.getByText("struct Kettle").waitFor();
});

browse("a long comment and aligned parameters leave the card's place in sight", async ({ page, open }) => {
  await open("/xref/p/instructions/for/serving/afternoon/visitors/pouring.cpp#64");
  await lineInView(page, 64);
  await nameAt(page, 64, "pour").hover();
  const card = page.getByRole("tooltip");
  assert.equal(await card.locator("pre").textContent(), "int pour(int cups,\n    int spoons)");
  assert.equal(await card.evaluate((card) => card.scrollHeight - card.clientHeight), 0);
  await assertAccessible(page);
}, { viewport: { width: 1400, height: 450 } });

browse("the references panel keeps its place from file to file", async ({ page, open }) => {
  await open("/xref/p/tea.cpp");
  await nameAt(page, 2, "boil").click();
  await item(page, "References").click();
  const panel = page.locator("#answer-panel");
  await panel.getByText("Complete", { exact: true }).waitFor();
  assert.deepEqual(new Set(await panel.locator(".precision").allTextContents()), new Set(["by scope"]));
  await assertAccessible(page);
  await panel.getByText("kettle.boil(90)").click();
  await page.waitForURL(/cook\.cpp#207$/);
  await lineInView(page, 207);
  assert.match(await panel.locator("a.s[aria-current]:focus").textContent(), /^207/);
  await panel.getByRole("link", { name: "Callers" }).click();
  await panel.getByRole("heading", { name: "Callers of boil" }).waitFor();
  await page.keyboard.press("Escape");
  await panel.waitFor({ state: "hidden" });
  assert.match(page.url(), /cook\.cpp#207$/);
});

browse("lines are chosen by address, click and key, and copied", async ({ page, open, base }) => {
  await open("/xref/p/src/cook.cpp#cook");
  await page.locator("#src .picked").waitFor();
  assert.deepEqual(await pickedLines(page), ["6"]);
  await page.locator('#src a[name="4"]').click();
  await page.locator('#src a[name="2"]').click({ modifiers: ["Shift"] });
  assert.deepEqual([new URL(page.url()).hash, await pickedLines(page)], ["#2-4", ["2", "3", "4"]]);

  const copied = async (key, said) => {
    await page.keyboard.press(key);
    await page.getByText(said).waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  const link = `${base}/xref/p/src/cook.cpp#2-4`;
  assert.equal(await copied("c", "Copied the link"), link);
  const code = COOK.split("\n").slice(1, 4).join("\n");
  assert.equal(await copied("m", "Copied the lines"), `[src/cook.cpp:2-4](${link})\n\n\`\`\`cpp\n${code}\n\`\`\`\n`);

  await page.keyboard.press("l");
  await page.keyboard.type("100-101\n");
  await lineInView(page, 100);
  assert.deepEqual(await pickedLines(page), ["100", "101"]);
  await page.keyboard.press("y");
  await page.waitForURL(/\?r=[0-9a-f]{40}#100-101$/);
  await page.locator('#tree-pane [aria-current][href*="?r="]').waitFor();
}, { permissions: ["clipboard-read"] });

browse("the permalink of an edited file leads to the same lines in the commit", async ({ page, open, base, write }) => {
  const serve = async (text) => {
    write({ "src/cook.cpp": text });
    while ((await (await fetch(`${base}/raw/p/src/cook.cpp`)).text()) !== text) await page.waitForTimeout(50);
  };
  await serve(`// Two new\n// lines.\n${COOK}`);
  try {
    await open("/xref/p/src/cook.cpp#1");
    await page.locator(".picked").waitFor();
    await page.keyboard.press("y");
    await page.getByText("The chosen lines are not committed").waitFor();
    await page.keyboard.press("l");
    await page.keyboard.type("7-8\n");
    await page.locator('a[name="8"].picked').waitFor();
    await page.keyboard.press("y");
    await page.waitForURL(/\?r=[0-9a-f]{40}#5-6$/);
  } finally {
    await serve(COOK);
  }
});

browse("the outline and the pinned scopes follow the scroll", async ({ page, open }) => {
  await open("/xref/p/src/cook.cpp#150");
  await page.locator("#outline-rows [aria-current]").getByText("cook").waitFor();
  assert.equal(await page.locator("#pinned-scopes a").textContent(), "6int cook(Kettle kettle) {");
  await assertAccessible(page);
  await page.getByLabel("Filter the outline").fill("STI");
  await page.locator("#outline-rows a").nth(1).waitFor({ state: "detached" });
  await page.keyboard.press("Enter");
  await waitForHash(page, "#5");
  await page.locator("#pinned-scopes a").waitFor({ state: "detached" });
});

browse("wrapping and the panes are remembered", async ({ page, open }) => {
  const scrollsSideways = () => page.locator("#src").evaluate((source) => source.scrollWidth > source.clientWidth);
  await open("/xref/p/src/cook.cpp#208");
  await lineInView(page, 208);
  assert.equal(await scrollsSideways(), true);
  for (const key of ["w", "e", "o"]) await page.keyboard.press(key);
  await page.reload();
  await lineInView(page, 208);
  assert.deepEqual([await scrollsSideways(), await page.locator(".pane:visible").count()], [false, 0]);
});

browse("the tree reveals the file in a long folder, and opens others on demand", async ({ page, open }) => {
  await open("/xref/p/many/1700.txt");
  const tree = page.locator("#tree-pane");
  await tree.locator("[aria-current]").focus();
  assert.equal(await tree.locator("details a").count(), 300);
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.locator(":focus").textContent(), "1701.txt");
  await tree.getByText("150 more").click();
  assert.equal(await tree.locator("details a").count(), 450);
  await tree.getByText("src", { exact: true }).press("ArrowRight");
  await tree.getByText("kettle.h").click();
  await page.waitForURL(/src\/kettle\.h$/);
  await page.locator(".breadcrumbs").getByText("src").click();
  await tree.locator("summary[aria-current]").getByText("src").waitFor();
});

browse("blame is a strip whose popup steps back", async ({ page, open }) => {
  await open("/xref/p/src/kettle.h");
  await page.keyboard.press("b");
  await page.locator(".blame .r").first().hover();
  await page.getByRole("tooltip").getByText("Fill the <b>kettle</b>").waitFor();
  await assertAccessible(page);
  await page.locator(".blame .r").nth(1).click();
  await item(page, "The file before this change").click();
  await page.locator("#src").getByText("Warms").waitFor();
  await page.locator(".blame .r").first().waitFor();
  await page.keyboard.press("b");
  assert.equal(await page.locator(".blame:visible").count(), 0);
});

browse("the selected text is searched for, everywhere or in the file", async ({ page, open }) => {
  await open("/xref/p/tea.cpp");
  await page.locator("#src .s").selectText();
  await page.keyboard.press("s");
  await page.waitForURL((url) => url.searchParams.get("query") === String.raw`"\"src/kettle.h\""`);
  await open("/xref/p/src/cook.cpp");
  await page.keyboard.press("f");
  await page.keyboard.type("step177\n");
  await page.waitForURL(/\/source\/more\/p\/src\/cook\.cpp\?query=step177$/);
});

browse("only the lines in view are judged", async ({ page, open }) => {
  const asked = page.waitForRequest(/links=json/);
  await open("/xref/p/src/cook.cpp");
  assert.match((await asked).url(), /line=1&last=100&/);
  await page.locator("[data-unused]").getByText("cook").waitFor();
});

browse("a hostile name stays text, and an empty file opens", async ({ page, open }) => {
  await open(`/xref/p/${encodeURIComponent(HOSTILE)}/${encodeURIComponent(HOSTILE)}.c`);
  assert.equal(await page.locator("#tree-pane [aria-current]").textContent(), `${HOSTILE}.c`);
  await nameAt(page, 2, "odd").click();
  await page.locator("#name-menu").getByText(`${HOSTILE}/${HOSTILE}.c:1`).waitFor();
  await item(page, "References").click();
  await page.locator("#answer-panel .file").getByText(HOSTILE).waitFor();
  assert.equal(await page.locator("main img").count(), 0);
  await page.locator("#tree-pane").getByText("empty.c").click();
  await page.getByText("This file defines no symbols").waitFor();
});

browse("on a phone the panes are drawers", async ({ page, open }) => {
  await open("/xref/p/src/cook.cpp");
  assert.equal(await page.locator(".pane:visible").count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  await page.getByRole("button", { name: "Outline" }).click();
  await page.locator("#outline-rows").getByText("stir").waitFor();
  await assertAccessible(page);
  await page.locator("#outline-rows").getByText("stir").click();
  await waitForHash(page, "#5");
  assert.equal(await page.locator(".pane:visible").count(), 0);
}, PHONE);

browse("on a phone a long path shows the file's whole name", async ({ page, open }) => {
  await open("/xref/p/instructions/for/serving/afternoon/visitors/pouring.cpp");
  const path = page.getByRole("navigation", { name: "Path" });
  const [whole, folder, file] = await Promise.all([path, path.getByText("visitors"), path.getByText("pouring.cpp")].map((part) => part.boundingBox()));
  assert.ok(whole.x <= folder.x && folder.x < file.x && file.x + file.width <= whole.x + whole.width);
  assert.equal(await path.locator("a").evaluateAll((links) => links.some((link) => link.scrollWidth > link.offsetWidth)), false);
}, PHONE);

browse("without scripts, names and blame are links", async ({ page, open }) => {
  await open("/xref/p/tea.cpp");
  assert.equal(await page.locator(".pane:visible, .bar button:visible").count(), 0);
  await nameAt(page, 2, "boil").click();
  await page.waitForURL(/cook\.cpp#2$/);
  await nameAt(page, 2, "boil").click();
  await page.getByRole("heading", { name: "References of boil" }).waitFor();
  await open("/xref/p/src/kettle.h");
  await page.getByRole("link", { name: "Blame" }).click();
  await page.locator(".blame .before").click();
  await page.locator("#src").getByText("Warms").waitFor();
}, { javaScriptEnabled: false });
