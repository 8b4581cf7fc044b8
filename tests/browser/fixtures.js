// Every test fails on a console error, and on a request that leaves the site.
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect } from "@playwright/test";
import { SITES } from "./build-sites.js";

const SUB_PATH = "/team/project/";
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

/** The ways in which a site is opened: pass one to `test.use({ from })`. */
export const ORIGINS = ["a folder", "a sub-path"];

/** For `test.use({ viewport: PHONE })`. */
export const PHONE = { width: 390, height: 800 };

/** The text that a page puts on paper, with one space between words. */
export async function printed(page) {
  const input = await page.pdf({ format: "A4" });
  const text = execFileSync("pdftotext", ["-raw", "-", "-"], { input, encoding: "utf8" });
  // Firefox writes "fi" as one character.
  return text.normalize("NFKC").replace(/\s+/g, " ");
}

function serveSites(withScripts) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname;
    const body =
      path.startsWith(SUB_PATH) && (await readFile(join(SITES, path.slice(SUB_PATH.length))).catch(() => {}));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" });
    response.end(body && (withScripts || extname(path) !== ".js") ? body : "");
  });
  return new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(server)));
}

export const test = base.extend({
  from: [ORIGINS[0], { option: true }],

  /** `await visit("example/index.html")` opens a page of one of the sites. */
  visit: async ({ page, from, browserName, javaScriptEnabled }, use) => {
    // Playwright cannot turn off Firefox's scripts, so that browser is served empty ones.
    const withScripts = javaScriptEnabled || browserName !== "firefox";
    const server = from === ORIGINS[0] && withScripts ? undefined : await serveSites(withScripts);
    const root = server ? `http://127.0.0.1:${server.address().port}${SUB_PATH}` : `${pathToFileURL(SITES)}/`;
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(root) || faults.push(`requested ${request.url()}`));
    await use((address) => page.goto(root + address));
    server?.close();
    expect(faults).toEqual([]);
  },
});

export { expect };
