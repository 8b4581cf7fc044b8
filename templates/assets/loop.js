// Pointing at a line shows its instructions, and the other way round. Without this script the line numbers are links.
(() => {
  const [source, assembly] = [".pane.source", ".pane.assembly"].map(
    (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector)),
  );
  if (!source) return;

  /**
   * Scrolls a pane, and never the page, until a part of it is in view.
   * @param {HTMLElement} pane
   * @param {Element | null | undefined} part
   */
  function reveal(pane, part) {
    if (!part) return;
    const [frame, box] = [pane.getBoundingClientRect(), part.getBoundingClientRect()];
    const [top, bottom] = [Math.max(frame.top, 0), Math.min(frame.bottom, innerHeight)];
    if (top < bottom && (box.top < top || box.bottom > bottom)) pane.scrollTop += box.top - (top + bottom) / 2;
  }

  /** @param {Element | null | undefined} part A line or a stretch of instructions. */
  const numberOf = (part) => /** @type {HTMLAnchorElement | null} */ (part?.querySelector(":scope > i > a"));

  /** @param {Element | null | undefined} part */
  const counterpartOf = (part) => document.getElementById(numberOf(part)?.hash.slice(1) || "none");

  /**
   * @param {HTMLElement} pane
   * @param {EventTarget | null} target
   */
  function link(pane, target) {
    const part = target instanceof Element ? target.closest(".stretch, .line[id]") : null;
    const line = pane === source ? part : counterpartOf(part);
    if (line?.classList.contains("linked")) return;
    for (const earlier of document.querySelectorAll(".linked")) earlier.classList.remove("linked");
    if (!source || !assembly || !line || !numberOf(line)) return;
    line.classList.add("linked");
    for (const number of assembly.querySelectorAll(`a[href="#${line.id}"]`)) {
      number.closest(".stretch")?.classList.add("linked");
    }
    reveal(pane === source ? assembly : source, counterpartOf(part));
  }

  for (const pane of assembly ? [source, assembly] : []) {
    // A pane is one stop for Tab, however long it is.
    const numbers = /** @type {HTMLElement[]} */ ([...pane.querySelectorAll("i > a")]);
    for (const number of numbers) number.tabIndex = -1;
    pane.addEventListener("mousemove", (event) => link(pane, event.target));
    pane.addEventListener("focusin", (event) => link(pane, event.target));
    pane.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const next = step && numbers[numbers.indexOf(/** @type {HTMLElement} */ (event.target)) + step];
      if (!next) return;
      event.preventDefault();
      next.focus();
    });
    pane.addEventListener("click", (event) => {
      const part = event.target instanceof Element ? event.target.closest("i > a")?.parentElement?.parentElement : null;
      const other = numberOf(counterpartOf(part));
      if (!other) return;
      event.preventDefault();
      other.focus();
    });
  }
  if (assembly?.querySelector("i > a")) {
    const textContent = " Point at a line, or use the arrow keys and Enter, to see its other side.";
    const hint = Object.assign(document.createElement("span"), { textContent, className: "on-screen" });
    assembly.previousElementSibling?.append(hint);
  }
  source.addEventListener("click", (event) => {
    const finding = event.target instanceof Element && event.target.closest('.finding a[href^="#"]');
    if (finding)
      document.getElementById(finding.getAttribute("href")?.slice(1) ?? "")?.parentElement?.setAttribute("open", "");
  });

  const verdict = source.querySelector(".finding.flagged") ?? source.querySelector(".marked");
  const room = innerHeight - source.getBoundingClientRect().top;
  if (verdict && !location.hash && verdict.getBoundingClientRect().bottom > innerHeight && room > innerHeight / 4) {
    // The pane ends with the first screen until the page moves, so that it can scroll to the verdict's line.
    source.style.maxHeight = `${room}px`;
    reveal(source, verdict);
    addEventListener("scroll", () => source.style.removeProperty("max-height"), { once: true });
  }
})();
