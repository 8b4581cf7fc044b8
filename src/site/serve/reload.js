// Reloads the page once the server has something else to show. It is added as a page is served, and is in no site.
(() => {
  const PAUSE_MS = 150;
  const { address, version } = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;

  // A request that stayed open would be quicker, but six tabs would then use up the browser's connections.
  async function check() {
    try {
      if (!document.hidden && (await (await fetch(String(address))).text()) !== version) {
        return location.reload();
      }
    } catch {
      // The server has stopped, and may be started again.
    }
    setTimeout(check, PAUSE_MS);
  }

  setTimeout(check, PAUSE_MS);
})();
