// Search by substring, hottest first. The index is a script, loaded on first use, so that it works from a folder.
(() => {
  /**
   * @typedef {[title: string, kind: string, address: string, words: string]} DocumentEntry
   * @typedef {[file: string, address: string]} FileEntry
   * @typedef {[title: string, name: string, address: string, seconds: number]} FunctionEntry
   * @typedef {[file: number, first: number, last: number]} Lines
   * @typedef {[id: number, address: string, seconds: number, fn: number, lines: Lines | null]} LoopEntry
   * @typedef {{files: boolean[], functions: (number | null)[], loops: (number | null)[], items: string[]}} Run
   * @typedef {{documents: DocumentEntry[], files: FileEntry[], functions: FunctionEntry[], loops: LoopEntry[]}} Pages
   * @typedef {Pages & {title: string, folder: string, later_runs: Run[]}} Report
   * @typedef {{documents: DocumentEntry[], reports: Report[]}} Index
   *
   * @typedef {object} Target A page that can be found.
   * @property {string} title
   * @property {string} kind
   * @property {string} address From its report's folder, if it has a report.
   * @property {string} names What it is called. One word of a query must be here or in `words`.
   * @property {string} [words] What else it says.
   * @property {string} [around] Its function, which can only narrow a search, as its report can.
   * @property {string} [id]
   * @property {number} [seconds]
   * @property {{file: string, first?: number, last?: number}} [place]
   * @property {Report} [report]
   */

  const FIRST_RESULTS = 30;
  const MORE_RESULTS = 500;
  const Rank = { exact: 0, atLine: 1, name: 2, inside: 3 };
  const root = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src);

  /** @type {(report: Report) => boolean} */
  const isBeingRead = (report) => location.href.startsWith(new URL(`${report.folder}/`, root).href);

  /**
   * On the page of a later run, turns the entries of its report into those of that run, where it has them.
   * @param {Index} index
   */
  function moveToThisRun(index) {
    const place = document.getElementById("page-sidebar")?.dataset;
    const report = index.reports[Number(place?.report)];
    const run = report?.later_runs[Number(place?.run) - 1];
    if (!run) return;
    const number = Number(place?.run) + 1;
    /** @type {(address: string) => string} */
    const page = (address) => address.replace(/\.html$/, `.run-${number}.html`);
    for (const entry of report.documents) {
      const [, kind, address, id] = entry;
      if (kind === "listing" || run.items.includes(id)) entry[2] = address.replace(/(-\d+)?\.html/, `-${number}.html`);
    }
    for (const [at, file] of report.files.entries()) {
      if (run.files[at]) file[1] = page(file[1]);
    }
    for (const [at, seconds] of run.functions.entries()) {
      if (seconds !== null) report.functions[at].splice(2, 2, page(report.functions[at][2]), seconds);
    }
    for (const [at, seconds] of run.loops.entries()) {
      if (seconds !== null) report.loops[at].splice(1, 2, page(report.loops[at][1]), seconds);
    }
  }

  /** @type {(entry: DocumentEntry) => Target} */
  const documentTarget = ([title, kind, address, words]) => {
    return { title, kind, address, names: title.toLowerCase(), words: words.toLowerCase(), id: words.toLowerCase() };
  };

  /**
   * @param {Report} report
   * @returns {Generator<Target>}
   */
  function* targetsIn(report) {
    for (const entry of report.documents) yield { ...documentTarget(entry), report };
    for (const [title, name, address, seconds] of report.functions) {
      yield { title, kind: "function", address, names: `${title} ${name}`.toLowerCase(), seconds, report };
    }
    const fileSeconds = report.files.map(() => 0);
    for (const [id, address, seconds, fn, lines] of report.loops) {
      const place = lines ? { file: report.files[lines[0]][0], first: lines[1], last: lines[2] } : undefined;
      const range = place && (place.last > place.first ? `${place.first}-${place.last}` : place.first);
      const title = place ? `Loop ${id} at ${place.file.split(/[/\\]/).at(-1)}:${range}` : `Loop ${id}`;
      const [words, around] = [`${title} ${place?.file ?? ""}`.toLowerCase(), report.functions[fn][0]];
      if (lines) fileSeconds[lines[0]] += seconds;
      yield { title, kind: `in ${around}`, address, names: "", words, around, id: String(id), seconds, place, report };
    }
    for (const [at, [file, address]] of report.files.entries()) {
      const [names, seconds] = [file.toLowerCase(), fileSeconds[at]];
      yield { title: file, kind: "source file", address, names, seconds, place: { file }, report };
    }
  }

  /** @type {(address: string) => Promise<unknown>} */
  const loadScript = (address) =>
    new Promise((onload, onerror) => {
      const src = new URL(address, root).href;
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
    });

  /** @returns {Promise<Target[]>} */
  async function loadTargets() {
    await Promise.all([
      loadScript("assets/search-index.js"),
      typeof Query === "undefined" && loadScript("assets/query.js"),
    ]);
    /** @type {Index} */
    const index = Reflect.get(window, "loopbookIndex");
    moveToThisRun(index);
    return index.documents.map(documentTarget).concat(index.reports.flatMap((report) => [...targetsIn(report)]));
  }

  /**
   * @param {Target} target
   * @param {Query} query
   * @returns {number | undefined} How well it matches, if it does. Lower is better.
   */
  function rankOf({ title, names, words = "", around = "", id, place, report }, query) {
    /** @type {(word: string) => boolean} */
    const isOwn = (word) => names.includes(word) || words.includes(word);
    /** @type {(word: string) => boolean} */
    const isAround = (word) => `${around} ${report?.title ?? ""} ${report?.folder ?? ""}`.toLowerCase().includes(word);
    /** @type {(word: string) => boolean} */
    const isKnown = (word) => isOwn(word) || isAround(word);

    const byWords = query.words.some(isOwn) && query.words.every(isKnown);
    if (byWords && query.words.join(" ") === title.toLowerCase()) return Rank.exact;
    if (byWords && query.words.some((word) => word === id)) return Rank.exact;
    if (place && query.path.length > 0 && query.nearnessTo(place.file) > 0 && query.otherWords.every(isKnown)) {
      const { first, last } = place;
      if (first === undefined || last === undefined) return Rank.name;
      if (query.liesWithin(first, last)) return query.line === undefined ? Rank.inside : Rank.atLine;
    }
    if (!byWords) return undefined;
    const isNamed = query.words.every((word) => names.includes(word) || !words.includes(word) || isAround(word));
    return isNamed && query.words.some((word) => names.includes(word)) ? Rank.name : Rank.inside;
  }

  /**
   * @param {Target[]} targets
   * @param {string} typed
   * @returns {Target[]}
   */
  function search(targets, typed) {
    // A tab's title ends with the book's.
    const query = new Query(typed.replace(` · ${document.title.split(" · ").at(-1)}`, ""));
    const reading = [...new Set(targets.map(({ report }) => report))].find((report) => report && isBeingRead(report));
    const hits = targets.flatMap((target) => {
      const rank = rankOf(target, query);
      if (rank === undefined) return [];
      const isElsewhere = Number(Boolean(reading && target.report && target.report !== reading));
      const nearness = query.path.length > 1 ? query.nearnessTo(target.place?.file ?? "") : 0;
      return { target, rank, isElsewhere, nearness, seconds: target.seconds ?? 0 };
    });
    hits.sort(
      (a, b) => a.rank - b.rank || a.isElsewhere - b.isElsewhere || b.nearness - a.nearness || b.seconds - a.seconds,
    );
    return hits.map(({ target }) => target);
  }

  /** @type {(content: HTMLElement) => HTMLLIElement} */
  function listItem(content) {
    const item = document.createElement("li");
    item.append(content);
    return item;
  }

  /** @type {(target: Target) => HTMLLIElement} */
  function resultItem({ title, kind, address, seconds = 0, report }) {
    const [link, small] = [document.createElement("a"), document.createElement("small")];
    const details = [seconds >= 0.005 && `${seconds.toFixed(2)} s`, kind, report?.title !== title && report?.title];
    small.textContent = details.filter(Boolean).join(" · ");
    link.href = new URL((report?.folder ?? "") + address, root).href;
    link.append(title, small);
    return listItem(link);
  }

  /** @type {(textContent: string) => HTMLLIElement} */
  const remarkItem = (textContent) =>
    listItem(Object.assign(document.createElement("small"), { textContent, role: "status" }));

  /**
   * The first `count` hits, then a button that gives way to more of them.
   * @param {Target[]} hits
   * @param {number} count
   * @returns {HTMLLIElement[]}
   */
  function resultItems(hits, count) {
    const [items, rest] = [hits.slice(0, count).map(resultItem), hits.slice(count)];
    if (rest.length === 0) return items;
    const textContent = `Show ${rest.length > MORE_RESULTS ? `${MORE_RESULTS} of ` : ""}${rest.length} more`;
    const more = listItem(Object.assign(document.createElement("button"), { type: "button", textContent }));
    more.addEventListener("click", () => {
      const added = resultItems(rest, MORE_RESULTS);
      more.before(...added);
      added[0].querySelector("a")?.focus();
      more.remove();
    });
    return [...items, more];
  }

  const form = Object.assign(document.createElement("form"), { className: "search", role: "search" });
  const input = Object.assign(document.createElement("input"), { type: "search", ariaLabel: "Search" });
  const results = Object.assign(document.createElement("ul"), { hidden: true });
  input.placeholder = matchMedia("(max-width: 56rem)").matches ? "Search" : "Function, file:line or loop  ( / )";
  form.append(input, results);
  document.querySelector(".top")?.append(form);

  /** @type {Promise<Target[]> | undefined} */
  let loading;

  async function showResults() {
    loading ??= loadTargets();
    const targets = await loading.catch(() => undefined);
    results.hidden = !input.value.trim();
    if (!targets) {
      loading = undefined;
      results.replaceChildren(remarkItem("The search index could not be loaded. Type to try again."));
    } else if (results.hidden) {
      results.replaceChildren();
    } else {
      const items = resultItems(search(targets, input.value), FIRST_RESULTS);
      results.replaceChildren(...(items.length > 0 ? items : [remarkItem("Nothing matches.")]));
    }
  }

  input.addEventListener("focus", showResults);
  input.addEventListener("input", showResults);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await showResults();
    results.querySelector("a")?.click();
  });
  form.addEventListener("keydown", (event) => {
    const stops = [.../** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll("input, a, button"))];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    stops[stops.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
  });
  addEventListener("click", (event) => {
    const isResult = event.target instanceof Element && event.target.closest("a");
    if (isResult || !event.composedPath().includes(form)) results.hidden = true;
  });
  addEventListener("focusin", (event) => {
    if (!event.composedPath().includes(form)) results.hidden = true;
  });
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
    if (event.key === "/" && !isTyping) {
      event.preventDefault();
      input.focus();
    } else if (event.key === "Escape" && !results.hidden) {
      input.value = "";
      results.hidden = true;
      input.focus();
    }
  });
})();
