import assert from "node:assert/strict";

import { site } from "./harness.mjs";
import { lineInView, numbered, pickedLines } from "./reading.mjs";

const browse = site(({ write }) =>
  write({
    "long.c": numbered(10_050, (line) => `int value${line};`),
    "big.txt": numbered(900_000, (line) => (line % 1000 === 0 ? `row ${line}` : "-")),
    "wide.txt": `first\n${"é123456 ".repeat(900_000)}the end\nlast\n`,
  }),
);

const pageHas = (page, text) => page.waitForFunction((text) => document.querySelector("#src").textContent.includes(text), text);

browse("a long file opens at a deep line, and the browser can find all of it", async ({ page, open }) => {
  await open("/xref/p/long.c#9001");
  await lineInView(page, 9001);
  await page.locator("#src noscript").first().waitFor({ state: "detached" });
  assert.equal(await page.evaluate(() => window.find("value4321;", true, false, true)), true);
  await lineInView(page, 4321);
  await page.evaluate(() => (location.hash = "value777"));
  await lineInView(page, 777);
});

browse("a big file opens at the asked line, and loads as it is scrolled", async ({ page, open }) => {
  await open("/xref/p/big.txt#654000");
  await lineInView(page, 654_000);
  assert.deepEqual(await pickedLines(page), ["654000"]);
  await page.locator("#partial-note").getByText("only a part is in the page").waitFor();
  await page.locator('#src a[name="654101"]').waitFor({ state: "attached" });
  await page.evaluate(() => scrollBy(0, 100 * 20));
  await page.locator('#src a[name="654201"]').waitFor({ state: "attached" });
  await lineInView(page, 654_100);

  await page.evaluate(() => scrollTo(0, document.documentElement.scrollHeight));
  await pageHas(page, "row 900000");
  await page.keyboard.press("l");
  await page.keyboard.type("3000\n");
  await lineInView(page, 3000);
  await page.goBack();
  await lineInView(page, 899_990);
  assert.ok((await page.locator("#src .chunk").count()) < 30);
});

browse("a line of 8 MB is cut, and unfolds to its end", async ({ page, open }) => {
  await open("/xref/p/wide.txt#3");
  await lineInView(page, 3);
  await page.getByText("more in this line").click();
  await page.locator(".stretch:not(:empty)").first().waitFor();
  await page.locator(".stretch").last().evaluate((stretch) => stretch.scrollIntoView());
  await pageHas(page, "the end");
  assert.ok((await page.locator(".stretch:not(:empty)").count()) < 10);
});

browse("without scripts, a long file is whole and a big one has pages", async ({ page, open }) => {
  await open("/xref/p/long.c");
  assert.equal(await page.locator("#src > pre a:is(.l, .hl)").count(), 10_050);
  await open("/xref/p/big.txt");
  await page.getByLabel("Line", { exact: true }).fill("654000");
  await page.getByRole("button", { name: "Go", exact: true }).click();
  await page.getByText("lines 653,501 to 654,000").waitFor();
  assert.equal(await page.locator("#src :focus").textContent(), "654000");
  await page.getByText("Later lines").last().click();
  await page.getByText("lines 654,001 to 654,500").waitFor();
}, { javaScriptEnabled: false });
