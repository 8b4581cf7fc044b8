import { pagesOf } from "./build-sites.js";
import { expect, PHONE, printed, test } from "./fixtures.js";

/** The stored recording's loop that walks down columns. */
const columns = () =>
  `recording/${pagesOf("recording").find(({ address }) => /loops.habits-c-28-/.test(address)).address}`;

const stretchesOf = (page, line) => page.locator(`.stretch:has(a[href="#L${line}"])`);

test.describe("on a desk", () => {
  test.use({ viewport: { width: 1440, height: 900 } });

  test("the first screen holds the verdict, the nest, the marked line and the edit", async ({ page, visit }) => {
    await visit(columns());
    for (const part of [".verdict", ".nest", "#L27", "#L29.flagged", ".finding.flagged", ".edit[open] ins >> nth=0"]) {
      await expect(page.locator(part), part).toBeInViewport({ ratio: 0.99 });
    }
    await expect(page.locator(".example").first()).toBeHidden();
  });

  test("a long nest opens at the line of the verdict", async ({ page, visit }) => {
    await page.setViewportSize({ width: 1440, height: 620 });
    await visit(columns());
    await expect(page.locator(".finding.flagged")).toBeInViewport({ ratio: 0.99 });
  });

  test("the source stays beside the assembly, and the pointer links them", async ({ page, visit }) => {
    await visit(`${columns()}#assembly`);
    await expect(page.locator("#L29")).toBeInViewport();
    await stretchesOf(page, 29).first().hover();
    await expect(page.locator(".source .linked")).toHaveId("L29");
    await page.locator("#L28").hover();
    await expect(stretchesOf(page, 28).first()).toHaveClass(/linked/);
    await expect(stretchesOf(page, 29).first()).not.toHaveClass(/linked/);
  });

  test("arrow keys walk the lines, and Enter crosses to the other side", async ({ page, visit }) => {
    await visit(columns());
    await page.locator(".source").focus();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    await expect(page.locator("#L29 a")).toBeFocused();
    await page.keyboard.press("Enter");
    await expect(page.locator(".stretch.linked a:focus")).toHaveText("29");
    await expect(page.locator(":focus")).toBeInViewport();
    await page.keyboard.press("Enter");
    await expect(page.locator("#L29 a")).toBeFocused();
  });

  test("paper holds the code, the risk and the folded figures", async ({ page, visit }) => {
    await visit(columns());
    const text = await printed(page);
    for (const words of ["for (", "Risk", "Footprint", "Coverage", "scalar"]) expect(text).toContain(words);
  });
});

test.describe("on a phone with scripts off", () => {
  test.use({ viewport: PHONE, javaScriptEnabled: false });

  test("line numbers lead from source to assembly and back, and nothing is cut", async ({ page, visit }) => {
    await visit(columns());
    await page.locator("#L29 a").click();
    await expect(page.locator(".stretch:target")).toBeInViewport();
    await page.locator(".stretch:target a").click();
    await expect(page.locator("#L29:target")).toBeInViewport();
    for (const part of await page.locator(".pane .code, .walks svg, .caches").all()) {
      const { x, width } = await part.boundingBox();
      expect(x + width).toBeLessThanOrEqual(PHONE.width);
    }
  });
});
