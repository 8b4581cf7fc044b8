// Builds the sites that the tests open, with the program that LOOPBOOK names.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const PROJECT = resolve(import.meta.dirname, "../..");
export const LOOPBOOK = resolve(process.env.LOOPBOOK ?? join(PROJECT, "target/debug/loopbook"));
export const SITES = join(PROJECT, "target/browser/sites");
/** Each worker has its own. */
export const DOWNLOADS = join(PROJECT, `target/browser/results/downloads-${process.pid}`);

const LONG_TABLE = join(PROJECT, "target/browser/long.tsv");

/** What each site is built from. */
const INPUTS = {
  example: ".",
  experiment: "tests/fixtures/inputs/experiment",
  recording: "tests/fixtures/stored/recording-1/run.loopbook",
  runs: "tests/fixtures/inputs/multi-run",
  stability: "tests/fixtures/inputs/stability",
  loops: "content/amg-gcc-loops.txt",
  long: LONG_TABLE,
  tree: "content/amg-arm-tree.txt",
};

/** A site's pages, with their sizes. */
export function pagesOf(site) {
  return readdirSync(join(SITES, site), { recursive: true })
    .filter((file) => file.endsWith(".html"))
    .sort()
    .map((address) => ({ address, bytes: statSync(join(SITES, site, address)).size }));
}

/** Too many loops for one page of a listing. The coldest has a module and a function of its own. */
function longTable() {
  const header = "Loop id\tSource Location\tSource Function\tCoverage (%)\tTime w.r.t. Wall Time (s)\n";
  const rows = Array.from({ length: 1020 }, (_, at) => {
    const [id, share] = [at + 1, (0.12 - at / 20_000).toFixed(5)];
    const [module, name] = id === 1020 ? ["liblast.so", "<img src=x>"] : ["app", `step${id % 3}`];
    return `${id}\t${module} - a.c:${10 * id}-${10 * id + 5}\t${name}\t${share}\t${share}\n`;
  });
  return header + rows.join("");
}

export default function buildSites() {
  mkdirSync(SITES, { recursive: true });
  writeFileSync(LONG_TABLE, longTable());
  for (const [site, input] of Object.entries(INPUTS)) {
    const options = { cwd: PROJECT, stdio: "pipe" };
    execFileSync(LOOPBOOK, ["build", input, "--no-kernels", "--quiet", "-d", join(SITES, site)], options);
  }
}
