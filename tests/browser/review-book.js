// What the tests of the review page share.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DOWNLOADS, LOOPBOOK, PROJECT, SITES } from "./build-sites.js";
import { expect } from "./fixtures.js";

/** Builds a book of one report with these notes. `build(notes)` builds it again with others. */
export function makeBook(info, notes, name = "book") {
  const [folder, site] = [info.outputPath(name), `review-${info.testId}-${name}`];
  const build = (notes, config = "") => {
    writeFileSync(join(folder, "book.toml"), config);
    writeFileSync(join(folder, "notes.toml"), notes);
    execFileSync(LOOPBOOK, ["build", folder, "--no-kernels", "-d", join(SITES, site)], { stdio: "pipe" });
  };
  mkdirSync(join(folder, "content"), { recursive: true });
  copyFileSync(join(PROJECT, "content/amg-gcc-loops.txt"), join(folder, "content/amg.txt"));
  build(notes);
  return { site, page: `${site}/review.html`, build };
}

/** The row of a work item's id or a function's name. */
export function rowOf(page, subject) {
  return page.locator(`[data-note*='"${subject}"']`);
}

/** The notes of the file that the page was built from, in its order. */
export function writtenNotes(page) {
  return page.locator("[data-position]").evaluateAll((rows) => {
    return rows.sort((a, b) => a.dataset.position - b.dataset.position).map((row) => JSON.parse(row.dataset.note));
  });
}

/** The text of the file that the button gives. It watches the folder, since Playwright misses Firefox's event. */
export async function download(page) {
  mkdirSync(DOWNLOADS, { recursive: true });
  const known = readdirSync(DOWNLOADS);
  const isNew = (name) => !known.includes(name) && !/\.(part|crdownload)$|^\./.test(name);
  const saved = () => readdirSync(DOWNLOADS).find((name) => isNew(name) && statSync(join(DOWNLOADS, name)).size > 0);
  await page.getByRole("button", { name: "Download notes.toml" }).click();
  await expect.poll(saved, { timeout: 30_000, intervals: [25] }).toBeDefined();
  return readFileSync(join(DOWNLOADS, saved()), "utf8");
}
