import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";
import { DOWNLOADS } from "./build-sites.js";

/** Where the first of these programs is on PATH. */
const find = (...names) =>
  execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")], { encoding: "utf8" }).trim();

const chromium = {
  executablePath: process.env.CHROMIUM ?? find("chromium"),
  downloadsPath: DOWNLOADS,
  args: ["--disable-background-networking"],
};

const firefox = {
  executablePath: process.env.FIREFOX ?? find("firefox-esr", "firefox"),
  downloadsPath: DOWNLOADS,
  firefoxUserPrefs: {
    // Playwright waits for a load event after Back, which a page kept in memory does not send.
    "browser.sessionhistory.max_total_viewers": 0,
    "browser.download.alwaysOpenPanel": false,
    // Playwright's profile turns off updates and telemetry. These are the calls home that it leaves on.
    "network.captive-portal-service.enabled": false,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "dom.push.connection.enabled": false,
  },
};

export default defineConfig({
  globalSetup: "./build-sites.js",
  outputDir: "../../target/browser/results",
  reporter: "list",
  timeout: 300_000,
  workers: 2,
  use: { viewport: { width: 1400, height: 900 } },
  // "@chromium" in a title marks a test that Firefox cannot run, or would repeat to little purpose.
  projects: [
    { name: "chromium", use: { launchOptions: chromium } },
    // This channel drives a stock Firefox, over WebDriver BiDi. From 1.65, Playwright sends a command that
    // Firefox 153 lacks, so package.json holds it back.
    {
      name: "firefox",
      grepInvert: /@chromium/,
      use: { browserName: "firefox", channel: "moz-firefox", launchOptions: firefox },
    },
  ],
});
