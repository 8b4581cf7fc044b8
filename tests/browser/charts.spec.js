// The flame graph, the timeline, and every kind of chart on a phone.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LOOPBOOK, PROJECT, pagesOf, SITES } from "./build-sites.js";
import { expect, PHONE, printed, test } from "./fixtures.js";

const TREE = "example/amg-arm/index.html";
const recording = () =>
  `recording/${pagesOf("recording").find(({ address }) => /^(?!rules|kernels)[^/]+\/index/.test(address)).address}`;

const widthOf = async (locator) => (await locator.boundingBox()).width;
/** The second function, which is narrower than half the graph. */
const narrowFrame = (page) => page.locator(".flame > ul > li > ul > li > a").nth(1);

test("a click zooms into a frame, and a second one opens its page", async ({ page, visit }) => {
  await visit(TREE);
  const [frame, whole] = [narrowFrame(page), await widthOf(page.locator(".flame"))];
  const name = await frame.textContent();
  expect(await widthOf(frame)).toBeLessThan(whole / 2);
  await frame.click();
  expect(await widthOf(frame)).toBeCloseTo(whole, 0);
  await expect(page.locator(".flame-bar output")).toContainText(name);
  await page.getByRole("button", { name: "Zoom out" }).click();
  expect(await widthOf(frame)).toBeLessThan(whole / 2);
  await frame.click();
  await frame.click();
  await expect(page.locator("h1")).toContainText(name);
});

test("the keyboard moves through the frames, zooms and opens a loop's page", async ({ page, visit }) => {
  await visit(TREE);
  const [frame, whole] = [narrowFrame(page), await widthOf(page.locator(".flame"))];
  await expect(page.locator('.flame [tabindex="0"]')).toHaveCount(1);
  await page.locator('.flame [tabindex="0"]').focus();
  for (const key of ["ArrowDown", "ArrowRight", "Space"]) await page.keyboard.press(key);
  await expect(frame).toBeFocused();
  expect(await widthOf(frame)).toBeCloseTo(whole, 0);
  await page.keyboard.press("Escape");
  expect(await widthOf(frame)).toBeLessThan(whole / 2);
  await page.locator('.flame li:has(> ul > li > a[href*="/loops/"]) > a').first().focus();
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(page.locator("h1")).toContainText("Loop");
});

test("what lies below a sliver shows only after a zoom into it", async ({ page, visit }) => {
  await visit(TREE);
  const sliver = page.locator(".flame > ul > li > ul > li:has(> ul)").last();
  expect(await widthOf(sliver)).toBeLessThan(6);
  await expect(sliver.locator("li").first()).toBeHidden();
  await sliver.locator("> a").press("ArrowDown");
  await expect(sliver.locator("li > a").first()).toBeFocused();
  await expect(sliver.locator("li").first()).toBeVisible();
});

test.describe("with scripts off", () => {
  test.use({ javaScriptEnabled: false });

  test("a recording's frames are links, and its threads have a timeline", async ({ page, visit }) => {
    await visit(recording());
    await expect(page.locator(".lanes path").first()).toBeVisible();
    await page.locator('.flame a[href*="/loops/"]').first().click();
    await expect(page.locator("h1")).toContainText("Loop");
  });
});

test("a recording's raw flags are folded", async ({ page, visit }) => {
  await visit(recording());
  await expect(page.locator("#build")).toContainText("The compiler is GCC");
  await expect(page.getByText("GNU C")).toBeHidden();
  await page.getByText("The flags as recorded").click();
  await expect(page.getByText("GNU C")).toBeVisible();
});

test("the flame graph and the timeline are printed without their controls", async ({ page, visit }) => {
  await visit(recording());
  const text = await printed(page);
  expect(text).toContain("All samples");
  expect(text).toContain("Seconds from the start");
  expect(text).not.toContain("Choose a frame");
});

/** Builds a site with a series of twelve nights, and gives the address of its page. */
function buildSeries(site) {
  const book = join(SITES, "..", site);
  mkdirSync(book, { recursive: true });
  writeFileSync(join(book, "book.toml"), "[[series]]\nname = 'nightly'\npath = '*.json'\n");
  const table = join(PROJECT, "tests/fixtures/inputs/loops.tsv");
  for (let night = 10; night < 22; night++) {
    writeFileSync(join(book, `${night}.json`), execFileSync(LOOPBOOK, ["export", table, "--date", `2027-01-${night}`]));
  }
  execFileSync(LOOPBOOK, ["build", book, "--no-kernels", "--quiet", "-d", join(SITES, site)]);
  return `${site}/series/nightly.html`;
}

/** What is wrong with the labels of a page's plots, bars and timelines. */
function faultsOfLabels() {
  const faults = [];
  const boxOf = (label) => {
    const box = label.getBoundingClientRect();
    // Firefox pads the box of a text in SVG.
    const padding = label instanceof SVGTextElement && box.width ? box.width - label.getComputedTextLength() : 0;
    return new DOMRect(box.x + padding / 2, box.y, box.width - padding, box.height);
  };
  for (const chart of document.querySelectorAll(".chart")) {
    const labels = [...chart.querySelectorAll("text, .bars span:not(.track), .lanes > div > span, .axis span")];
    const boxes = labels.map((label) => [label.textContent, boxOf(label)]);
    const shown = boxes.filter(([, box]) => box.width > 0);
    for (const [at, [text, box]] of shown.entries()) {
      const overlaps = ([, other]) =>
        Math.min(box.right, other.right) - Math.max(box.left, other.left) > 1 &&
        Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > 4;
      if (box.height < 12) faults.push(`too small: ${text}`);
      if (box.left < 0 || box.right > innerWidth) faults.push(`cut: ${text}`);
      if (shown.slice(0, at).some(overlaps)) faults.push(`overlaps another: ${text}`);
    }
  }
  return faults;
}

test("on a phone, no label of a chart is small, cut or on top of another", async ({ page, visit, browserName }) => {
  await page.setViewportSize(PHONE);
  const comparisons = ["example", "runs", "stability"].flatMap((site) =>
    pagesOf(site).flatMap(({ address }) => (address.startsWith("compare/") ? [`${site}/${address}`] : [])),
  );
  const series = buildSeries(`series-${browserName}`);
  for (const address of [TREE, "example/amg-gcc/loops/index.html", recording(), ...comparisons, series]) {
    await visit(address);
    expect.soft(await page.locator(".chart").count(), address).toBeGreaterThan(0);
    expect.soft(await page.evaluate(faultsOfLabels), address).toEqual([]);
  }
  await expect(page.locator(".plot text", { hasText: "2027-01-21" }).first()).toBeVisible();
});
