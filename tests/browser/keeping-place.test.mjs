// What the reader has typed, chosen or scrolled to stays as it is, and a page says what it covers.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { PHONE, site } from "./harness.mjs";
import { lineInView, numbered } from "./reading.mjs";

const browse = site(({ root, write }) => {
  write({
    "pot.h": "struct Kettle {\n  int getWaterLevel() { return 1; }\n};\n",
    "long.c": numbered(2000, (line) => `int value${line};`),
    "big.txt": numbered(120_000, (line) => (line > 119_900 ? "wide words ".repeat(60) : "-")),
    "a.ll": "; RUN: opt %s | FileCheck %s\n; CHECK: ret\n",
    "a.td": "class Pot;\ndef Urn : Pot;\n",
    "docs/intro.md": "# Linked\n\n![logo](logo.svg)\n",
    "docs/logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><circle cx="10" cy="10" r="5"/></svg>',
    ...Object.fromEntries([..."mnopqrstuvwxyz"].map((name) => [name, "-\n"])),
    "../q/elsewhere.txt": "tea\n",
    ...Object.fromEntries([..."abcdefghij"].flatMap((name) => [[`tea/${name}/x/1`, "tea\n"], [`tea/${name}/y/2`, "tea\n"]])),
  });
  fs.symlinkSync("docs/intro.md", path.join(root, "p/README.md"));
  return [path.join(root, "q")];
});

browse("a completed member has results", async ({ page, open }) => {
  await open("/");
  await page.locator("#query").pressSequentially("Kettle::getW");
  await page.getByRole("option", { name: "Kettle::getWaterLevel" }).click();
  await page.locator("a.s", { hasText: "getWaterLevel" }).waitFor();
});

/** Makes the next page come as one from the middle of a first build. Returns what ends that build. */
async function duringFirstBuild(page) {
  const banner = '<p id="indexing"><progress></progress><span></span></p>';
  const early = async (route) => {
    const body = (await (await route.fetch()).text()).replace("</main>", `<p id="early"></p></main>${banner}`);
    await route.fulfill({ body, contentType: "text/html" });
  };
  await page.route("**/*", early, { times: 1 });
  let progress = { label: "Reading", percent: 1, has_all_text: false };
  await page.route("**/api/progress", (route) => route.fulfill({ body: JSON.stringify(progress) }));
  return async () => {
    progress = null;
    await page.locator("#indexing").waitFor({ state: "detached" });
  };
}

browse("after a first build, Back shows no page from before it", async ({ page, open }) => {
  const finish = await duringFirstBuild(page);
  await open("/");
  await page.locator("#query").fill("Kettle");
  await page.locator("a.s").waitFor();
  await finish();
  await page.goBack();
  await page.locator(".home").waitFor();
  await page.locator("#early").waitFor({ state: "detached" });
});

browse("the end of a first build leaves a form as it is being filled in", async ({ page, open }) => {
  const finish = await duringFirstBuild(page);
  await open("/search?full=tea");
  await page.getByLabel("Definition").fill("half");
  await finish();
  await page.locator("#early").waitFor({ state: "detached" });
  await page.keyboard.type("way");
  assert.equal(await page.getByLabel("Definition").inputValue(), "halfway");
});

browse("the finder names its project and offers the others, and the home page's hint opens it", async ({ page, open }) => {
  await open("/xref/p/pot.h");
  await page.getByRole("button", { name: "Wrap" }).and(page.locator("[aria-pressed]")).waitFor();
  await page.keyboard.press("t");
  await page.locator("#finder input").fill("elsewhere");
  await page.getByText("No file has those letters in p").waitFor();
  await page.getByRole("button", { name: "Look in all projects" }).click();
  await page.getByRole("option", { name: "elsewhere.txt" }).waitFor();

  await open("/");
  await page.getByText("Leave the box").waitFor();
  await page.locator(".hints").getByRole("button", { name: "Find a file" }).click();
  await page.locator("#finder").waitFor();
});

browse(
  "a folder's filter replaces the one above it, and a phone reaches them all",
  async ({ page, open }) => {
    await open("/search?query=tea+path:./tea/");
    await page.getByText("2 more").click();
    await page.locator(".filters").getByRole("link", { name: "j/" }).click();
    await page.waitForURL(/j%2F$/);
    assert.equal(await page.locator("#query").inputValue(), "tea path:./tea/j/");
  },
  PHONE,
);

browse("typing in the outline's filter leaves the code where it is", async ({ page, open }) => {
  await open("/xref/p/long.c#1000");
  await lineInView(page, 1000);
  const before = await page.evaluate(() => scrollY);
  await page.locator("#outline-filter").evaluate((field) => field.focus({ preventScroll: true }));
  await page.keyboard.type("value77");
  await page.locator("#outline-rows").getByText("value177", { exact: true }).waitFor({ state: "detached" });
  assert.equal(await page.evaluate(() => scrollY), before);
});

browse(
  "a linked README is shown, with a light ground for its pictures",
  async ({ page, open }) => {
    await open("/xref/p/");
    await page.getByRole("heading", { name: "Linked" }).waitFor();
    assert.equal(await page.locator("#readme img").evaluate((it) => getComputedStyle(it).backgroundColor), "rgb(221, 226, 233)");
  },
  { colorScheme: "dark" },
);

browse("sorting a folder keeps its filter", async ({ page, open }) => {
  await open("/xref/p/");
  await page.getByLabel("Filter by name").fill("a.");
  await page.locator(".sifting").getByRole("link", { name: "Size" }).click();
  await page.waitForURL(/sort=size/);
  assert.deepEqual(await page.locator("#dirlist tbody a").allTextContents(), ["a.ll", "a.td"]);
});

browse(
  "a copied link keeps the chosen RUN line",
  async ({ page, open, base }) => {
    await open("/xref/p/a.ll?run=1#2");
    await page.locator("#src .picked").waitFor();
    await page.getByRole("button", { name: "Copy link" }).click();
    await page.getByText("Copied the link").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `${base}/xref/p/a.ll?run=1#2`);
  },
  { permissions: ["clipboard-read"] },
);

browse(
  "End reaches the end of a big file that wraps, and on a phone its note covers no code",
  async ({ page, open }) => {
    await open("/xref/p/big.txt");
    await page.getByRole("button", { name: "Wrap" }).and(page.locator("[aria-pressed]")).click();
    assert.ok((await page.locator("#partial-note").evaluate((it) => it.getBoundingClientRect().top)) > PHONE.viewport.height);
    await page.keyboard.press("End");
    await lineInView(page, 120_000);
  },
  PHONE,
);

browse("a record's page has only the tabs that suit it", async ({ page, open }) => {
  await open("/record?target=Urn");
  assert.deepEqual(await page.locator(".tabs a").allTextContents(), ["Definitions", "References", "Record"]);
});
