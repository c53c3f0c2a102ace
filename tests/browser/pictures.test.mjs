import assert from "node:assert/strict";

import { PHONE, assertAccessible, site } from "./harness.mjs";

const HOSTILE = `<img src=x onerror=alert(1)> "&#?.cpp`;

/** A function whose blocks differ in height and branch at random, the same on every run. */
function tangle(name, seed) {
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const block = (number) => {
    const body = Array.from({ length: random(9) }, () => `  call void @${"g".repeat(1 + random(40))}()\n`).join("");
    return `b${number}:\n${body}  br i1 %c, label %b${random(12)}, label %b${random(12)}\n`;
  };
  return `define void @${name}(i1 %c) {\n${Array.from({ length: 12 }, (_, number) => block(number)).join("")}}\n`;
}

const browse = site(({ write }) =>
  write({
    [HOSTILE]: `struct Pot {};
struct Kettle : Pot {};
struct Urn : Kettle {};
int leaf() { return 1; }
int even(int n);
int odd(int n) { return even(n) + leaf(); }
int even(int n) { return odd(n); }
`,
    "a.ll": `define void @f() {\n  br label %"</svg><script>alert(1)</script>"\n"</svg><script>alert(1)</script>":\n  ret void\n}\n`,
    "tangles.ll": [1, 2, 3, 4, 5, 6].map((seed) => tangle(`t${seed}`, seed * 7919)).join(""),
  }),
);

const shownNames = (page) => page.locator("#calls a.name:visible").allTextContents();

browse("calls unfold in place, by keys too, and Back keeps them", async ({ page, open }) => {
  await open("/calls?target=leaf");
  await page.getByLabel("Under odd").click();
  await page.getByRole("link", { name: "even", exact: true }).focus();
  await page.keyboard.press("ArrowRight");
  await page.getByText("recursive").waitFor();
  await assertAccessible(page);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.waitForURL(/\/xref\/.*#6$/);
  await page.goBack();
  await page.waitForURL(/\/calls\?.*open=/);
  assert.deepEqual(await shownNames(page), ["odd", "even", "odd"]);
  await page.locator("#calls a.name").first().press("ArrowLeft");
  assert.deepEqual(await shownNames(page), ["odd"]);
});

browse(
  "calls and hierarchies unfold without scripts",
  async ({ page, open }) => {
    await open("/calls?target=leaf");
    await page.getByLabel("Under odd").click();
    await page.waitForURL(/open=/);
    assert.deepEqual(await shownNames(page), ["odd", "even"]);
    await open("/hierarchy?target=Pot");
    await page.getByLabel("Under Kettle").click();
    assert.deepEqual(await page.locator("#derived a.name:visible").allTextContents(), ["Kettle"]);
    await page.locator("svg").getByRole("link", { name: "Hierarchy of Urn" }).click();
    await page.waitForURL(/at=3:8/);
    await page.locator("svg").getByRole("link", { name: "struct Pot" }).click();
    await page.waitForURL(/\/xref\/p\/.*#1$/);
  },
  { javaScriptEnabled: false },
);

browse(
  "pictures fit a phone, and names stay text",
  async ({ page, open }) => {
    for (const address of ["/hierarchy?target=Kettle", "/calls?target=odd", "/flow?target=t1", "/flow?target=f"]) {
      await open(address);
      await assertAccessible(page);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), address);
    }
    await page.locator("svg").getByRole("link", { name: "</svg><script>alert(1)</script>, line 3" }).click();
    await page.waitForURL(/a\.ll#3$/);
  },
  PHONE,
);

browse("text stays in its box, boxes stay apart, and no arrow crosses one", async ({ page, open }) => {
  for (const seed of [1, 2, 3, 4, 5, 6]) {
    await open(`/flow?target=t${seed}`);
    const faults = await page.evaluate(() => {
      const svg = document.querySelector(".canvas svg").getBoundingClientRect();
      const boxes = [...document.querySelectorAll(".box")].map((box) => box.getBoundingClientRect());
      const holds = (box, x, y) => x > box.left + 2 && x < box.right - 2 && y > box.top + 2 && y < box.bottom - 2;
      const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      const spills = [...document.querySelectorAll(".node text")].filter(
        (text) => text.getBoundingClientRect().right > boxes[text.closest(".node").dataset.node].right,
      );
      const strays = [...document.querySelectorAll(".arrow .line")].filter((line) => {
        const steps = Array.from({ length: line.getTotalLength() / 12 }, (_, at) => line.getPointAtLength(at * 12));
        const points = steps.map(({ x, y }) => [svg.left + x, svg.top + y]);
        return points.some((point) => !holds(svg, ...point) || boxes.some((box) => holds(box, ...point)));
      });
      const overlaps = boxes.filter((a) => boxes.some((b) => meet(a, b)));
      return { boxes: boxes.length, spills: spills.length, strays: strays.length, overlaps: overlaps.length };
    });
    assert.deepEqual(faults, { boxes: 12, spills: 0, strays: 0, overlaps: 0 }, `t${seed}`);
  }
});
