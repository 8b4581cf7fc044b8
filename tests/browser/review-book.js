// What the tests of the review page share.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LOOPBOOK, PROJECT, SITES } from "./build-sites.js";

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

/** The text of the file that the button gives. */
export async function download(page) {
  const saved = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download notes.toml" }).click();
  return readFileSync(await (await saved).path(), "utf8");
}
