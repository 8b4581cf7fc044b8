import { cpSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { SITES } from "./build-sites.js";
import { expect, ORIGINS, test } from "./fixtures.js";

const box = (page) => page.getByRole("searchbox", { name: "Search" });
const results = (page) => page.locator(".search li a");

for (const from of ORIGINS) {
  test.describe(`search from ${from}`, () => {
    test.use({ from });

    test("loads its index on first use, and finds functions hottest first", async ({ page, visit }) => {
      await visit("loops/amg-gcc-loops/loops/index.html");
      expect(await page.evaluate(() => "loopbookIndex" in window)).toBe(false);
      await page.keyboard.press("/");
      await page.keyboard.type("MATRIXMATVEC");
      await expect(results(page).first()).toContainText("hypre_CSRMatrixMatvecOutOfPlace, region 6");
      await page.keyboard.press("Enter");
      await expect(page.locator("h1")).toHaveText("hypre_CSRMatrixMatvecOutOfPlace, region 6");
    });

    test("stays within the run of the page", async ({ page, visit }) => {
      for (const [plan, lasts] of Object.entries({ index: "18.0 s", "index-2": "8.80 s" })) {
        await visit(`runs/multi-run/${plan}.html`);
        await box(page).fill("grid.c:41");
        await results(page).first().click();
        await expect(page.locator(".verdict")).toContainText(`It lasts ${lasts}`);
      }
    });
  });
}

test("search finds a page by its line, its title or its id", async ({ page, visit }) => {
  await visit("loops/amg-gcc-loops/index.html");
  const item = page.locator(".plan > li").first();
  const expected = {
    "ams.c:3674": "Loop 2584",
    "src/dir/ams.c:3674": "Loop 2584",
    "ams.c:3674:12": "Loop 2584",
    "ams.c:3674:": "Loop 2584",
    "C:\\src\\AMS.C(3674,12)": "Loop 2584",
    "ams.c:3674:12: missed: not vectorized": "Loop 2584",
    "Loop 2582 at ams.c:3662-3682": "Loop 2582",
    "Loop 3779 at vector.c:452 · Optimization report": "Loop 3779",
    "hypre_CSRMatrixMatvecT, region 3": "hypre_CSRMatrixMatvecT, region 3",
    930: "Loop 930 at par_multi_interp.c",
    "par_strength.c": "source file",
    "ams.c:1": "source file",
    "serial-code": "rule",
    glossary: "Glossary",
    "source files": "listing",
    [await item.getAttribute("id")]: "work item",
  };
  for (const [query, first] of Object.entries(expected)) {
    await box(page).fill(query);
    await expect(results(page).first(), query).toContainText(first);
  }
  await page.keyboard.press("Enter");
  await expect(page.locator(":target")).toHaveId(await item.getAttribute("id"));
  await expect(page.locator(".search ul")).toBeHidden();
  await box(page).fill("no such thing");
  await expect(page.locator(".search ul")).toHaveText("Nothing matches.");
});

test("search prefers the report being read, and a word may name another", async ({ page, visit }) => {
  await visit("example/index.html");
  for (const title of ["AMG built with GCC", "AMG built with AOCC"]) {
    await page.locator(".sidebar").getByRole("link", { name: title }).click();
    await expect(page.locator("h1")).toHaveText(title);
    await box(page).fill("BuildMultipass");
    await expect(results(page).first()).toContainText(title);
  }
  await box(page).fill("matvec gcc");
  await expect(results(page).first()).toContainText(/matvec.*GCC/i);
  await expect(results(page).filter({ hasNotText: "GCC" })).toHaveCount(0);
});

test("search opens the rest of its results, and closes on Escape", async ({ page, visit }) => {
  await visit("loops/index.html");
  await box(page).fill("par_");
  const more = page.getByRole("button", { name: /^Show \d+ more/ });
  const count = Number((await more.textContent()).match(/\d+/));
  await more.press("Enter");
  await expect(results(page)).toHaveCount(30 + count);
  await expect(results(page).nth(30)).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(page.locator(".search ul")).toBeHidden();
  await expect(box(page)).toBeFocused();
});

test("search says when its index is missing or damaged, and tries again", async ({ page }, info) => {
  const site = info.outputPath("site");
  cpSync(join(SITES, "recording"), site, { recursive: true });
  const index = join(site, "assets/search-index.js");
  renameSync(index, `${index}.away`);
  await page.goto(`${pathToFileURL(site)}/index.html`);
  await box(page).fill("gloss");
  await expect(page.locator(".search ul")).toContainText("could not be loaded");
  writeFileSync(index, "<!doctype html><p>Sign in");
  await page.reload();
  await box(page).fill("gloss");
  await expect(page.locator(".search ul")).toContainText("could not be loaded");
  renameSync(`${index}.away`, index);
  await box(page).fill("glossary");
  await expect(results(page).first()).toContainText("Glossary");
});
