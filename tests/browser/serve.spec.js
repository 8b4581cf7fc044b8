import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { LOOPBOOK, PROJECT } from "./build-sites.js";

const PATIENTLY = { timeout: 60_000 };

/** Makes a new book, for `use(folder)`. */
async function withBook(use) {
  const book = mkdtempSync(join(tmpdir(), "loopbook-"));
  execFileSync(LOOPBOOK, ["init", book, "--quiet"]);
  await use(book).finally(() => rmSync(book, { recursive: true }));
}

/** Serves a book, for `use(url)`. */
async function withServer(book, port, use) {
  const server = spawn(LOOPBOOK, ["serve", book, "--no-kernels", "-p", port], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit");
  try {
    const [line] = await once(server.stdout, "data");
    await use(String(line).match(/http\S+/)[0]);
  } finally {
    server.kill();
    await ended;
  }
}

const test = base.extend({
  /** Serves a new book and opens its one chapter. `edit(text)` saves the chapter. */
  edit: ({ page }, use) =>
    withBook(async (book) => {
      const edit = (text) => writeFileSync(join(book, "content/notes.md"), text);
      edit("# First");
      await withServer(book, "0", async (url) => {
        await page.goto(`${url}chapters/notes.html`);
        await use(edit);
      });
    }),
});

test("an edit reloads the page once, also with many tabs open", async ({ page, context, edit }) => {
  await expect(page.locator("h1")).toHaveText("First");
  for (let tab = 0; tab < 7; tab++) {
    await (await context.newPage()).goto(page.url());
  }
  await page.bringToFront();
  let loads = 0;
  page.on("load", () => loads++);
  edit("# Second");
  await expect(page.locator("h1")).toHaveText("Second", PATIENTLY);
  await page.waitForTimeout(1000);
  expect(loads).toBe(1);
});

test("a failed build shows its error until it is mended", async ({ page, edit }) => {
  edit("# Second\n\n[A link](gone.md)");
  await expect(page.getByRole("alert")).toContainText("notes.md:3", PATIENTLY);
  await expect(page.locator("h1")).toHaveText("First");
  edit("# Third");
  await expect(page.locator("h1")).toHaveText("Third", PATIENTLY);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("books that are previewed in turn on one port keep their own drafts", async ({ page }) => {
  const owner = page.getByLabel("Owner", { exact: true }).first();
  let port = "0";
  const review = (book, act) => {
    copyFileSync(join(PROJECT, "content/amg-gcc-loops.txt"), join(book, "content/amg.txt"));
    return withServer(book, port, async (url) => {
      port = new URL(url).port;
      await page.goto(`${url}review.html`);
      await act();
      await page.goto("about:blank");
    });
  };
  await withBook(async (first) => {
    await review(first, () => owner.fill("Ada"));
    await withBook((second) => review(second, () => expect(owner).toHaveValue("")));
    await review(first, () => expect(owner).toHaveValue("Ada"));
  });
});
