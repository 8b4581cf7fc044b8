// Lets flame graphs zoom. Without it, each frame is a plain link. A page loads it once for each graph.
(() => {
  const HELP = "Choose a frame to zoom in, and again to open its page.";
  const KEYS = "Arrow keys move, Space zooms, Enter opens the page and Escape zooms out.";

  /** @param {Element | null | undefined} item */
  const frameOf = (item) => /** @type {HTMLElement | undefined} */ (item?.firstElementChild ?? undefined);

  /**
   * The frame that an arrow key leads to.
   * @param {HTMLElement} frame
   * @param {string} key
   */
  function neighbour(frame, key) {
    const item = frame.parentElement;
    if (key === "ArrowUp") return frameOf(item?.parentElement?.closest(".flame li"));
    if (key === "ArrowDown") return frameOf(item?.querySelector("li.zoomed") ?? item?.querySelector("li"));
    return frameOf(key === "ArrowLeft" ? item?.previousElementSibling : item?.nextElementSibling);
  }

  /** @param {HTMLElement} graph */
  function enhance(graph) {
    const frames = /** @type {HTMLElement[]} */ ([...graph.querySelectorAll("li > :first-child")]);
    const [readout, help, reset] = ["output", "small", "button"].map((tag) => document.createElement(tag));
    const bar = document.createElement("p");
    let zoomed = frames[0];

    /** @param {HTMLElement} frame */
    function describe(frame) {
      const link = Object.assign(document.createElement("a"), { textContent: "Open its page" });
      if (frame instanceof HTMLAnchorElement) link.href = frame.href;
      readout.replaceChildren(`${frame.title}. `, frame === zoomed && link.href ? link : "");
    }

    /** @param {HTMLElement} frame */
    function zoom(frame) {
      zoomed = frame;
      for (const other of frames) other.parentElement?.classList.toggle("zoomed", other.parentElement.contains(frame));
      reset.hidden = frame === frames[0];
      frame.focus({ preventScroll: true });
      describe(frame);
    }

    /** @param {Event} event */
    const targetOf = (event) => frames.find((frame) => frame.contains(/** @type {Node} */ (event.target)));

    graph.addEventListener("click", (event) => {
      const frame = targetOf(event);
      // A click with no count comes from the Enter key, by way of the next listener, or from a screen reader.
      const opens = frame === zoomed || !event.detail || event.ctrlKey || event.metaKey || event.shiftKey;
      if (!frame || (opens && frame instanceof HTMLAnchorElement)) return;
      event.preventDefault();
      zoom(frame);
    });
    graph.addEventListener("keydown", (event) => {
      const frame = targetOf(event);
      if (!frame || event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key === " ") zoom(frame);
      // Firefox would report the key as a click of the mouse, which zooms.
      else if (event.key === "Enter" && frame instanceof HTMLAnchorElement) frame.click();
      else if (event.key === "Escape") {
        zoom(frames[0]);
        frame.focus();
      } else if (event.key.startsWith("Arrow")) {
        const next = neighbour(frame, event.key);
        // The zoom follows to a frame that it hides.
        if (next && !next.offsetParent) zoom(next);
        next?.focus();
      } else return;
      event.preventDefault();
    });
    // The graph is one stop for the Tab key, however many frames it has.
    graph.addEventListener("focusin", (event) => {
      const frame = targetOf(event);
      if (!frame) return;
      for (const other of frames) other.tabIndex = other === frame ? 0 : -1;
      help.textContent = frame.matches(":focus-visible") ? KEYS : HELP;
      describe(frame);
    });
    graph.addEventListener("pointerover", (event) => describe(targetOf(event) ?? zoomed));
    graph.addEventListener("pointerleave", () => describe(zoomed));
    reset.addEventListener("click", () => zoom(frames[0]));

    for (const frame of frames) frame.tabIndex = frame === zoomed ? 0 : -1;
    help.textContent = HELP;
    Object.assign(reset, { textContent: "Zoom out", hidden: true });
    bar.className = "flame-bar";
    bar.append(reset, readout, help);
    describe(zoomed);
    graph.after(bar);
    graph.classList.add("zooms");
  }

  for (const graph of document.querySelectorAll(".flame:not(.zooms)")) enhance(/** @type {HTMLElement} */ (graph));
})();
