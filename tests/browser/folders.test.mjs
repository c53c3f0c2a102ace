import assert from "node:assert/strict";

import { PHONE, assertAccessible, site } from "./harness.mjs";

const HOSTILE = `<img src=x onerror=alert(1)> "&#?.c`;

const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7" onload="document.title = 'ran'">
<script>document.documentElement.id = "ran"</script><rect width="7" height="7" style="fill: red"/></svg>`;

const README = `# Tea
[Down](#the-end) ![square](a.svg) ![far](https://example.invalid/a.png) <img src="//example.invalid/b.png">

- [x] done

| ${"wide ".repeat(5)}| ${"W".repeat(90)} |
|:-:|--:|
| 1 | 2 |

\`\`\`c
${"long ".repeat(80)}
\`\`\`

<header id="query" class="popup" style="position: fixed">Over</header><style>* { display: none }</style>
<script>alert(1)</script><iframe src="https://example.invalid"></iframe><video poster="https://example.invalid/c.png"></video>
<picture><source srcset="https://example.invalid/d.png"><img src="missing.png" onerror="alert(1)"></picture>
<link rel="stylesheet" href="https://example.invalid/e.css"><meta http-equiv="refresh" content="0; url=/"></div></article></main>

## The end
`;

const browse = site(({ commit }) => {
  const many = Object.fromEntries(Array.from({ length: 30 }, (_, number) => [`many/${number}.c`, "int x;\n"]));
  commit("First", { "README.md": README, "a.svg": SVG, "a.bin": "\0", [HOSTILE]: "int a;\n", ...many });
  commit(`Second <b>${"long".repeat(40)}\n\nWith a body.`, {
    [HOSTILE]: `// A comment\nint ${"b".repeat(200)};\n`,
    "a.td": 'class Op { string Text = "<b>"; }\ndef ADD : Op;\n',
  });
});

browse("a hostile README is only text, links and the tree's own images", async ({ page, open }) => {
  await open("/xref/p/");
  await assertAccessible(page);
  assert.equal(await page.locator("#query").count(), 1);
  const widths = await page.locator(".document img").evaluateAll((images) => images.map((it) => it.naturalWidth));
  assert.deepEqual(widths, [7]);
  await page.getByRole("link", { name: "Down", exact: true }).click();
  assert.equal(await page.locator(".document :target").textContent(), "The end");
  await page.locator("#dirlist").getByRole("link", { name: HOSTILE }).click();
  await page.locator("#src").waitFor();
});

browse("an SVG that is opened by itself runs nothing", async ({ page, base }) => {
  // The browser rightly logs each script that it blocks, so this is not the page that is watched.
  const direct = await page.context().newPage();
  await direct.goto(`${base}/image/p/a.svg`);
  const seen = await direct.evaluate(() => [document.title, document.documentElement.id, origin]);
  assert.deepEqual(seen, ["", "", "null"]);
});

browse("a listing is filtered while typing, and walked by keys", async ({ page, open }) => {
  await open("/xref/p/many/");
  await page.locator("#name-filter").fill("7.");
  assert.deepEqual(await page.locator("#dirlist a:visible").allTextContents(), ["17.c", "27.c", "7.c"]);
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.waitForURL(/many\/27\.c$/);
});

browse(
  "a listing is filtered without scripts",
  async ({ page, open }) => {
    await open("/xref/p/many/?r=main");
    await page.locator("#name-filter").fill("29");
    await page.keyboard.press("Enter");
    await page.waitForURL(/name=29&r=main/);
    assert.deepEqual(await page.locator("#dirlist a").allTextContents(), ["29.c"]);
  },
  { javaScriptEnabled: false },
);

const FILE = encodeURIComponent(HOSTILE);

browse("keys lead from a log to a commit, and through its changes", async ({ page, open }) => {
  const focusedAfter = async (key) => {
    await page.keyboard.press(key);
    return page.evaluate(() => document.activeElement.textContent);
  };
  await open(`/history/p/${FILE}`);
  assert.match(await focusedAfter("ArrowDown"), /^Second/);
  await page.keyboard.press("Enter");
  await page.waitForURL(/\/commit\//);
  assert.match(await focusedAfter("n"), /int a;/);
  assert.match(await focusedAfter("n"), /class Op/);
  assert.match(await focusedAfter("p"), /int a;/);
  assert.match(await focusedAfter("N"), /^\s*a\.td/);
});

browse(
  "folders, status, history and records fit a phone",
  async ({ page, open }) => {
    const ofHistory = [`/history/p/${FILE}`, "/commit/p/?r=main", `/diff/p/${FILE}?r1=main~1&r2=main`];
    for (const address of ["/xref/p/", "/status", "/status/p", "/record?target=ADD", ...ofHistory]) {
      await open(address);
      await assertAccessible(page);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), address);
    }
  },
  PHONE,
);
