import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { SITES } from "./build-sites.js";
import { expect, ORIGINS, PHONE, printed, test } from "./fixtures.js";

const LOOPS = "loops/amg-gcc-loops/loops/index.html";
const count = (page) => page.locator(".controls output");
const rows = (page) => page.locator(".figures tbody tr:visible");

test("listings sort both ways, and back to elapsed seconds", async ({ page, visit }) => {
  await visit(LOOPS);
  await expect(rows(page).first()).toContainText("Loop 2584");
  const sort = page.getByRole("button", { name: "Sort by Threads" });
  await sort.click();
  await sort.click();
  await expect(rows(page).first()).toContainText("Loop 930");
  await sort.click();
  await expect(rows(page).nth(1)).toContainText("Loop 3698");
});

test("listings filter, choose columns, and keep the view in the address", async ({ page, visit }) => {
  await visit(LOOPS);
  await page.getByLabel("Filter by rule").selectOption("serial-code");
  await expect(rows(page)).toHaveCount(13);
  await page.getByLabel("Filter by text").fill("multipass");
  await expect(rows(page)).toHaveCount(8);
  await page.getByLabel("Filter by least").fill("1.2");
  const moduleColumn = page.locator("th[data-id=module]");
  await expect(moduleColumn).toBeHidden();
  await page.getByText("Columns", { exact: true }).click();
  await page.getByRole("checkbox", { name: "Module" }).check();

  await page.reload();
  await expect(rows(page)).toHaveText([/Loop 930/]);
  await expect(moduleColumn).toBeVisible();
  await expect(page.getByLabel("Filter by text")).toHaveValue("multipass");
});

test("listings fold cold rows and functions, and filter by module", async ({ page, visit }) => {
  await visit("tree/amg-arm-tree/functions/index.html");
  const hottestLoop = rows(page).filter({ hasText: "Loop 1277" });
  const warm = await rows(page).count();
  await page.getByRole("button", { name: /^Show \d+ rows/ }).click();
  expect(await rows(page).count()).toBeGreaterThan(warm + 344);

  await rows(page).first().getByRole("button").click();
  await expect(hottestLoop).toBeHidden();
  await rows(page).first().getByRole("button").click();
  await expect(hottestLoop).toBeVisible();

  await page.getByLabel("Filter by module").selectOption("libomp.so");
  await expect(hottestLoop).toBeHidden();
  await expect(rows(page).first()).toHaveAttribute("data-module", "libomp.so");
});

for (const from of ORIGINS) {
  test.describe(`a listing of two pages from ${from}`, () => {
    test.use({ from });

    test("filters and sorts the rows of both", async ({ page, visit }) => {
      await visit("long/long/loops/index.html");
      await page.getByLabel("Filter by module").selectOption("liblast.so");
      await expect(rows(page)).toHaveText([/Loop 1020 .*<img src=x>/]);
      await expect(count(page)).toHaveText("1 of 1,020 rows");

      await visit("long/long/functions/index.2.html#text=a.c:13");
      await expect(rows(page).filter({ hasText: "Loop 1 at a.c:10-15" })).toHaveCount(1);
      await page.getByLabel("Filter by text").fill("step");
      await expect(count(page)).toHaveText("1,022 of 1,024 rows, page 1 of 2");
      await page.locator("[aria-label=Page] a").last().click();
      await expect(rows(page)).toHaveCount(22);
      await expect(page.getByLabel("Filter by text")).toHaveValue("step");

      await visit("long/long/loops/index.html#sort=-name");
      await expect(page.locator("tbody tr").first()).toContainText("Loop 1020");
    });
  });
}

test("a listing says when another of its pages cannot be read", async ({ page }, info) => {
  const site = info.outputPath("site");
  for (const part of ["assets", "long/loops/index.html"]) {
    cpSync(join(SITES, "long", part), join(site, part), { recursive: true });
  }
  await page.clock.install();
  await page.goto(`${pathToFileURL(site)}/long/loops/index.html#text=a.c:9995`);
  await expect(count(page)).toContainText("Reading page 2");
  await page.clock.fastForward(60_000);
  await expect(count(page)).toContainText("Page 2 could not be read");
  await expect(rows(page)).toHaveText([/Loop 999 /]);
});

test("a filter outlasts a change of run, and Skip to content", async ({ page, visit }) => {
  await visit("runs/multi-run/loops/index.html");
  await page.getByLabel("Filter by text").fill("src/grid.c:41:7");
  await page.getByRole("link", { name: "Skip to content" }).press("Enter");
  await expect.poll(() => page.evaluate(() => location.hash)).toContain("text=");
  await page.keyboard.press("Tab");
  await expect(page.locator("main :focus")).toHaveCount(1);
  await page.locator("[aria-label=Run] a").nth(1).click();
  await expect(page.locator(".crumbs a").last()).toHaveAttribute("href", /index-2/);
  await expect(page.getByLabel("Filter by text")).toHaveValue("src/grid.c:41:7");
  await expect(rows(page)).toHaveText([/grid\.c/]);
});

test("a filter finds a line inside a folded function", async ({ page, visit }) => {
  await visit("tree/amg-arm-tree/functions/index.html");
  await rows(page).first().getByRole("button").click();
  await page.getByLabel("Filter by text").fill("ams.c:3674");
  await expect(rows(page).filter({ hasText: "Loop 1277" })).toBeVisible();
  await expect(rows(page).filter({ hasText: "csr_matvec.c" })).toHaveCount(0);
});

test("an address chooses a work item's loops, and shows a filter that nothing passes", async ({ page, visit }) => {
  await visit("loops/amg-gcc-loops/index.html");
  const item = page.locator(".plan > li", { hasText: /and \d+ smaller loops/ }).first();
  const [id, members] = [await item.getAttribute("id"), await item.locator(".members li").allTextContents()];
  await visit(`${LOOPS}#item=${id}`);
  await expect(rows(page)).toHaveCount(members.length - 1 + Number(members.at(-1).match(/\d+/)));

  await visit(`${LOOPS}#rule=gone&module=gone`);
  await expect(count(page)).toHaveText("0 of 103 rows");
  for (const menu of ["rule", "module"]) {
    await expect(page.getByLabel(`Filter by ${menu}`).filter({ visible: true })).toHaveValue("gone");
  }
  await page.getByRole("button", { name: "Clear filters" }).click();
  await expect(rows(page).first()).toContainText("Loop 2584");
});

test("a listing's header stays in view and explains itself, and its Columns panel closes", async ({ page, visit }) => {
  await visit(LOOPS);
  await expect(page.locator("th:not([title])")).toHaveCount(0);
  const panel = page.locator(".controls details div");
  for (const close of [() => page.keyboard.press("Escape"), () => page.locator("h1").click()]) {
    await page.getByText("Columns", { exact: true }).click();
    await expect(panel).toBeVisible();
    await close();
    await expect(panel).toBeHidden();
  }
  await rows(page).nth(45).scrollIntoViewIfNeeded();
  await expect(rows(page).first()).not.toBeInViewport();
  await expect(page.locator("th[data-id=threads]")).toBeInViewport();
});

test("a printed listing says what it leaves out, and keeps its last column", async ({ page, visit }) => {
  await visit(LOOPS);
  expect(await printed(page)).toContain(`Printed: ${await rows(page).count()} of 103 rows`);
  await visit("long/long/loops/index.2.html#text=a.c:10191");
  await expect(count(page)).toHaveText("1 of 1,020 rows");
  expect(await printed(page)).toMatch(/1 of 1,020 rows · filtered by text “a.c:10191”.* step2/);
});

test("a file's link leads to the loop's line, with its source or without", async ({ page, visit }) => {
  for (const listing of [LOOPS, "recording/run/loops/index.html"]) {
    await visit(listing);
    const link = rows(page).first().getByRole("link").first();
    const [, line] = (await link.textContent()).match(/:(\d+)/);
    await link.click();
    await page.locator("main a[href*='/files/']").first().click();
    await expect(page.locator(":target")).toContainText(line);
    await expect(page.locator(":target")).toBeInViewport();
  }
});

test.describe("with scripts off", () => {
  test.use({ javaScriptEnabled: false, viewport: PHONE });

  test("every row shows, and the menu opens", async ({ page, visit }) => {
    await visit(LOOPS);
    await expect(rows(page)).toHaveCount(103);
    await page.getByRole("button", { name: "Menu" }).click();
    await page.getByRole("link", { name: "Glossary" }).click();
    await expect(page.locator("h1")).toHaveText("Glossary");
    await visit("long/long/loops/index.2.html");
    expect(await printed(page)).toContain("this print holds a part of it");
  });
});
