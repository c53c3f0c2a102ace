// The main flows, in both browsers.

import assert from "node:assert/strict";
import { describe } from "node:test";

import { launch, launchFirefox, site } from "./harness.mjs";
import { lineInView, nameAt, numbered, pickedLines } from "./reading.mjs";

const pot = (result) => `${numbered(200, (line) => `int filler${line};`)}int boil(void) {\n  return ${result};\n}\n`;

function prepare({ commit }) {
  commit("Add a pot", { "lib/pot.c": pot("kettle"), "cook.c": "int boil(void);\nint cook(void) { return boil(); }\n" });
  commit("Drop the kettle", { "lib/pot.c": pot("0") });
}

for (const [name, launchBrowser] of [["Chromium", launch], ["Firefox", launchFirefox]]) {
  describe(name, () => {
    const browse = site(prepare, launchBrowser);

    browse("results follow the typing, and lead to a file", async ({ page, open }) => {
      await open("/");
      await page.locator("#query").pressSequentially("defs:boil ");
      await page.locator("a.s", { hasText: "201" }).click();
      await lineInView(page, 201);
    });

    browse("a name leads to its references, its definition and its history", async ({ page, open }) => {
      await open("/xref/p/cook.c");
      await nameAt(page, 2, "boil").click();
      await page.getByRole("menuitem", { name: "References" }).click();
      await page.locator("#answer-panel a.s", { hasText: "201" }).click();
      await page.locator("#outline-rows [aria-current]", { hasText: "boil" }).waitFor();
      await page.locator("#answer-panel a.s[aria-current]").waitFor();
      await lineInView(page, 201);
      await nameAt(page, 201, "boil").click();
      await page.getByRole("menuitem", { name: "History" }).click();
      await page.getByText("No older commit matches.").waitFor();
      assert.deepEqual(await page.locator("#commits h2").allTextContents(), ["Drop the kettle", "Add a pot"]);
    });

    browse("a pasted place opens its line, from the box and from the finder", async ({ page, open }) => {
      await open("/");
      await page.locator("#query").fill("/build/lib/pot.c:150:5:");
      await page.locator(".frames a.s").waitFor();
      await page.locator("#query").press("Enter");
      await lineInView(page, 150);
      await page.keyboard.press("t");
      await page.locator("#finder input").fill('File "../cook.c", line 2');
      await page.locator("#finder input").press("Enter");
      await page.locator('#src .picked[name="2"]').waitFor();
    });

    browse("a pasted trace becomes linked frames", async ({ page, open }) => {
      await open("/");
      await page.locator("#query").fill("#0 in boil /b/lib/pot.c:202:3 #1 in cook /b/cook.c:2:25 #2 in main /b/main.c:7");
      await page.getByText("/b/main.c:7").waitFor();
      await page.locator(".frames a.s").first().click();
      await lineInView(page, 202);
      assert.deepEqual(await pickedLines(page), ["202"]);
    });

    browse("text that is gone is found in history, and blame shows who took it out", async ({ page, open }) => {
      await open("/search?query=kettle+path:lib");
      await page.locator("#query").fill("return kettle");
      await page.getByRole("link", { name: "Look for it in history" }).click();
      await page.locator("#commits .removed", { hasText: "kettle" }).waitFor();
      await page.getByRole("link", { name: "lib/pot.c" }).first().click();
      await page.getByRole("link", { name: "Blame" }).click();
      await page.locator('#src [name="202"] + .blame .r[title*="Drop the kettle"]').waitFor({ state: "attached" });
    });
  });
}
