import AxeBuilder from "@axe-core/playwright";
import { pagesOf } from "./build-sites.js";
import { expect, ORIGINS, PHONE, printed, test } from "./fixtures.js";

const isDark = (page) =>
  page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) < 100);

for (const from of ORIGINS) {
  test.describe(`the theme from ${from}`, () => {
    // Firefox ignores this, and so covers a light system.
    test.use({ from, colorScheme: "dark" });

    test("follows the system until it is switched, and then stays", async ({ page, visit }) => {
      await visit("loops/index.html");
      const systemIsDark = await page.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches);
      expect(await isDark(page)).toBe(systemIsDark);
      await page.getByRole("button", { name: `Switch to the ${systemIsDark ? "light" : "dark"} theme` }).click();
      expect(await isDark(page)).toBe(!systemIsDark);
      await page.getByRole("link", { name: "Glossary" }).click();
      await expect(page.locator("#region")).toHaveText("Region");
      expect(await isDark(page)).toBe(!systemIsDark);
      await visit("loops/404.html");
      expect(await isDark(page)).toBe(!systemIsDark);
    });
  });
}

/** The heaviest page of each kind, since it has the most to get wrong. Reports' folders count as one. */
function oneOfEachKind(site) {
  const kinds = new Map();
  for (const { address, bytes } of pagesOf(site)) {
    const parts = address.split("/");
    const name = parts.pop();
    const folder = parts.length > 1 ? parts[1] : /^(chapters|compare|kernels|rules|series)$/.exec(parts[0])?.[0];
    const kind = `${parts.length} ${folder} ${parts.length === 0 || name === "index.html" ? name : ""}`;
    if (bytes > (kinds.get(kind)?.bytes ?? 0) && bytes < 150_000) kinds.set(kind, { address, bytes });
  }
  return [...kinds.values()].map(({ address }) => `${site}/${address}`);
}

const eachKind = () => [
  ...oneOfEachKind("example"),
  ...["experiment", "recording"]
    .flatMap(oneOfEachKind)
    .filter((address) => /\/(loops|functions|files)\//.test(address)),
  ...["runs", "stability"].flatMap(oneOfEachKind).filter((address) => address.includes("/compare/")),
];

/** Removes each row of a table that is marked up like an earlier one, since the check is slow for every cell. */
function dropRepeatedRows() {
  for (const table of document.querySelectorAll("table")) {
    const seen = new Set();
    for (const row of table.querySelectorAll("tbody tr")) {
      const shape = [row.hidden, ...[...row.querySelectorAll("*")].map((it) => `${it.tagName}.${it.className}`)].join();
      if (seen.has(shape)) row.remove();
      seen.add(shape);
    }
  }
}

/** A theme changes only colours, so the second needs only the rules on those. */
const RULES_BY_THEME = { light: {}, dark: { runOnly: ["color-contrast", "link-in-text-block"] } };

test("no kind of page has a serious accessibility fault in either theme @chromium", async ({ page, visit }) => {
  expect(eachKind().length).toBeGreaterThan(12);
  for (const address of eachKind()) {
    await visit(address);
    await page.evaluate(dropRepeatedRows);
    for (const [colorScheme, rules] of Object.entries(RULES_BY_THEME)) {
      await page.emulateMedia({ colorScheme });
      // Preloading fetches the stylesheet again, which a page opened from a folder may not do.
      const options = { preload: false, resultTypes: ["violations"], ...rules };
      const { violations } = await new AxeBuilder({ page }).options(options).setLegacyMode().analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      const faults = serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
      expect.soft(faults, `${address}, ${colorScheme}`).toEqual([]);
    }
  }
});

test("no kind of page is wider than a phone", async ({ page, visit }) => {
  await page.setViewportSize(PHONE);
  for (const address of eachKind()) {
    await visit(address);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), address).toBeLessThanOrEqual(390);
  }
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE });

  test("no name in a table is cut", async ({ page, visit }) => {
    for (const address of ["loops/index.html", "functions/index.html", "index.html"]) {
      await visit(`loops/amg-gcc-loops/${address}`);
      const cut = await page.locator(".figures td:has(a)").evaluateAll((cells) => {
        return cells.length > 5 && cells.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent);
      });
      expect(cut, address).toEqual([]);
    }
  });

  test("a listing shows each row's gain whole", async ({ page, visit }) => {
    await visit("loops/amg-gcc-loops/loops/index.html");
    const [gain, box] = await Promise.all(
      [".figures td.estimated", ".scroll"].map((it) => page.locator(it).first().boundingBox()),
    );
    expect(gain.x + gain.width).toBeLessThanOrEqual(box.x + box.width + 8);
  });

  test("a tap outside the menu closes it, and does no more", async ({ page, visit }) => {
    await visit("loops/amg-gcc-loops/loops/index.html");
    const [address, link] = [page.url(), await page.getByRole("link", { name: "Elapsed" }).boundingBox()];
    await page.getByRole("button", { name: "Menu" }).click();
    const x = link.x + link.width - 4;
    expect(x).toBeGreaterThan((await page.locator(".sidebar").boundingBox()).width);
    await page.mouse.click(x, link.y + link.height / 2);
    await expect(page.locator(".sidebar")).toBeHidden();
    await page.waitForTimeout(200);
    expect(page.url()).toBe(address);
  });
});

test("a gain, a loss and a draw of the trials each have their own colour", async ({ page, visit }) => {
  await visit("example/tracer-mix/index.html");
  const colourOf = (hasText) =>
    page
      .locator(".trials .tried", { hasText })
      .first()
      .evaluate((it) => getComputedStyle(it).backgroundColor);
  expect(new Set(await Promise.all(["faster", "slower", "no measurable"].map(colourOf))).size).toBe(3);
});

test("in print, work items keep their places and risks", async ({ page, visit }) => {
  await visit("loops/amg-gcc-loops/index.html");
  const folded = page.locator(".plan > li details:not([open])");
  const places = await folded.locator(".members a").allTextContents();
  const risks = await folded.locator("dt:text-is('Risk') + dd").allTextContents();
  expect(Math.min(places.length, risks.length)).toBeGreaterThan(2);
  const letters = (text) => text.replace(/\W/g, "");
  const paper = letters(await printed(page));
  for (const text of [...places, ...risks]) expect(paper).toContain(letters(text));
});
