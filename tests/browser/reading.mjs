// What the tests of the file page share.

/** The link of the nth name of that spelling on a line. */
export const nameAt = (page, line, name) => page.locator(`#src a[href*="=${line}:"]`).getByText(name, { exact: true }).first();

/** Waits until a line's number is in the window, with nothing over it. */
export const lineInView = (page, line) =>
  page.waitForFunction((line) => {
    const number = document.querySelector(`#src a[name="${line}"]`);
    const box = number?.getBoundingClientRect();
    return box && document.elementFromPoint(box.right - 20, box.top + 10) === number;
  }, line);

export const pickedLines = (page) => page.locator("#src .picked").allTextContents();

export const numbered = (count, line) => Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join("");
