import { expect, ORIGINS, test } from "./fixtures.js";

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
        await page.getByRole("searchbox", { name: "Search" }).fill("grid.c:41");
        await results(page).first().click();
        await expect(page.locator(".verdict")).toContainText(`It lasts ${lasts}`);
      }
    });

    test("finds loops by a line inside them and by id, and files and rules", async ({ page, visit }) => {
      await visit("loops/index.html");
      const expected = {
        "ams.c:3674": "Loop 2584",
        930: "Loop 930 at par_multi_interp.c",
        "par_strength.c": "source file",
        "ams.c:1": "source file",
        "serial-code": "rule",
      };
      for (const [query, first] of Object.entries(expected)) {
        await page.getByRole("searchbox", { name: "Search" }).fill(query);
        await expect(results(page).first()).toContainText(first);
      }
      await page.getByRole("searchbox", { name: "Search" }).fill("no such thing");
      await expect(page.locator(".search ul")).toHaveText("Nothing matches.");
    });
  });
}
