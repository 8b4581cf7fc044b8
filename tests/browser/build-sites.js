// Builds the sites that the tests open, with the program that LOOPBOOK names.
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

export const PROJECT = resolve(import.meta.dirname, "../..");
export const LOOPBOOK = resolve(process.env.LOOPBOOK ?? join(PROJECT, "target/debug/loopbook"));
export const SITES = join(PROJECT, "target/browser/sites");

/** What each site is built from. */
const INPUTS = {
  example: ".",
  experiment: "tests/fixtures/inputs/experiment",
  recording: "tests/fixtures/stored/recording-1/run.loopbook",
  runs: "tests/fixtures/inputs/multi-run",
  stability: "tests/fixtures/inputs/stability",
  loops: "content/amg-gcc-loops.txt",
  tree: "content/amg-arm-tree.txt",
};

/** A site's pages, with their sizes. */
export function pagesOf(site) {
  return readdirSync(join(SITES, site), { recursive: true })
    .filter((file) => file.endsWith(".html"))
    .sort()
    .map((address) => ({ address, bytes: statSync(join(SITES, site, address)).size }));
}

export default function buildSites() {
  for (const [site, input] of Object.entries(INPUTS)) {
    execFileSync(LOOPBOOK, ["build", input, "--no-kernels", "--quiet", "-d", join(SITES, site)], { cwd: PROJECT });
  }
}
