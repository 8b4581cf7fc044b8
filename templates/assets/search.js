// Search by substring, hottest first. The index is a script, loaded on first use, so that it works from a folder.
(() => {
  /**
   * @typedef {[title: string, kind: string, address: string, words: string]} DocumentEntry
   * @typedef {[file: string, address: string]} FileEntry
   * @typedef {[title: string, name: string, address: string, seconds: number]} FunctionEntry
   * @typedef {[file: number, first: number, last: number]} Lines
   * @typedef {[id: number, address: string, seconds: number, fn: number, lines: Lines | null]} LoopEntry
   * @typedef {{files: boolean[], functions: (number | null)[], loops: (number | null)[]}} Run
   * @typedef {{files: FileEntry[], functions: FunctionEntry[], loops: LoopEntry[]}} Code
   * @typedef {Code & {title: string, folder: string, later_runs: Run[]}} Report
   * @typedef {{documents: DocumentEntry[], reports: Report[]}} Index
   * @typedef {object} Hit
   * @property {string} title
   * @property {string} detail
   * @property {string} address
   * @property {number} rank How it matched; lower is better.
   * @property {number} seconds
   */

  const MOST_RESULTS = 30;
  const Rank = { exact: 0, name: 1, inside: 2 };
  const root = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src);

  /** @type {Promise<Index> | undefined} */
  let loading;

  /**
   * On the page of a later run, turns the entries of its report into those of that run, where it has them.
   * @param {Index} index
   * @returns {Index}
   */
  function inThisRun(index) {
    const place = document.getElementById("page-sidebar")?.dataset;
    const report = index.reports[Number(place?.report)];
    const run = report?.later_runs[Number(place?.run) - 1];
    if (!run) return index;
    /** @type {(address: string) => string} */
    const page = (address) => address.replace(/\.html$/, `.run-${Number(place?.run) + 1}.html`);
    for (const [at, file] of report.files.entries()) {
      if (run.files[at]) file[1] = page(file[1]);
    }
    for (const [at, seconds] of run.functions.entries()) {
      if (seconds !== null) report.functions[at].splice(2, 2, page(report.functions[at][2]), seconds);
    }
    for (const [at, seconds] of run.loops.entries()) {
      if (seconds !== null) report.loops[at].splice(1, 2, page(report.loops[at][1]), seconds);
    }
    return index;
  }

  /** @returns {Promise<Index>} */
  function loadIndex() {
    loading ??= new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = new URL("assets/search-index.js", root).href;
      script.onload = () => resolve(inThisRun(Reflect.get(window, "loopbookIndex")));
      script.onerror = reject;
      document.head.append(script);
    });
    return loading;
  }

  /**
   * @param {string} query In lower case.
   * @returns {(text: string) => boolean} Whether a text holds every word of the query.
   */
  function matcher(query) {
    const words = query.split(/\s+/);
    return (text) => {
      const lower = text.toLowerCase();
      return words.every((word) => lower.includes(word));
    };
  }

  /**
   * @param {Report} report
   * @param {string} query In lower case.
   * @returns {Generator<Hit>}
   */
  function* searchReport(report, query) {
    const matches = matcher(query);
    const [, file = query, line] = query.match(/^(.+):(\d+)(?:-\d*)?$/) ?? [];
    const id = query.match(/^(?:loop\s*)?(\d+)$/)?.[1];
    const fileMatches = report.files.map(([name]) => matcher(file.replace(/:$/, ""))(name));
    /** @type {(title: string, kind: string, address: string, rank: number, seconds: number) => Hit} */
    const hit = (title, kind, address, rank, seconds) => {
      return { title, detail: `${kind} · ${report.title}`, address: report.folder + address, rank, seconds };
    };

    for (const [title, name, address, seconds] of report.functions) {
      if (matches(name) || matches(title)) yield hit(title, "function", address, Rank.name, seconds);
    }
    const fileSeconds = report.files.map(() => 0);
    for (const [loopId, address, seconds, fn, lines] of report.loops) {
      let rank = id && String(loopId).includes(id) ? (String(loopId) === id ? Rank.exact : Rank.inside) : -1;
      if (lines && fileMatches[lines[0]]) {
        fileSeconds[lines[0]] += seconds;
        if (!line) rank = rank < 0 ? Rank.inside : rank;
        else if (lines[1] <= Number(line) && Number(line) <= lines[2]) rank = Rank.exact;
      }
      if (rank < 0) continue;
      const place = lines ? ` at ${report.files[lines[0]][0]}:${lines[1]}-${lines[2]}` : "";
      yield hit(`Loop ${loopId}${place}`, `in ${report.functions[fn][0]}`, address, rank, seconds);
    }
    for (const [index, [name, address]] of report.files.entries()) {
      if (fileMatches[index]) yield hit(name, "source file", address, Rank.name, fileSeconds[index]);
    }
  }

  /**
   * @param {Index} index
   * @param {string} query In lower case.
   * @returns {Hit[]}
   */
  function search(index, query) {
    const matches = matcher(query);
    const documents = index.documents.flatMap(([title, detail, address, words]) => {
      const isExact = title.toLowerCase() === query || words === query;
      const rank = isExact ? Rank.exact : matches(title) ? Rank.name : Rank.inside;
      return matches(`${title} ${words}`) ? [{ title, detail, address, rank, seconds: 0 }] : [];
    });
    const hits = documents.concat(index.reports.flatMap((report) => [...searchReport(report, query)]));
    return hits.sort((a, b) => a.rank - b.rank || b.seconds - a.seconds);
  }

  /**
   * @param {Hit} hit
   * @returns {HTMLLIElement}
   */
  function resultItem({ title, detail, address, seconds }) {
    const [item, link] = [document.createElement("li"), document.createElement("a")];
    const small = document.createElement("small");
    small.textContent = seconds >= 0.005 ? `${seconds.toFixed(2)} s · ${detail}` : detail;
    link.href = new URL(address, root).href;
    link.append(title, small);
    item.append(link);
    return item;
  }

  /**
   * @param {string} text
   * @returns {HTMLLIElement}
   */
  function remarkItem(text) {
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("small"), { textContent: text, role: "status" }));
    return item;
  }

  const form = Object.assign(document.createElement("form"), { className: "search", role: "search" });
  const input = Object.assign(document.createElement("input"), { type: "search", ariaLabel: "Search" });
  const results = Object.assign(document.createElement("ul"), { hidden: true });
  input.placeholder = matchMedia("(max-width: 56rem)").matches ? "Search" : "Function, file:line or loop  ( / )";
  form.append(input, results);
  document.querySelector(".top")?.append(form);

  async function showResults() {
    const index = await loadIndex();
    const query = input.value.trim().toLowerCase();
    const hits = query ? search(index, query) : [];
    results.replaceChildren(...hits.slice(0, MOST_RESULTS).map(resultItem));
    if (hits.length === 0) results.append(remarkItem("Nothing matches."));
    if (hits.length > MOST_RESULTS) results.append(remarkItem(`And ${hits.length - MOST_RESULTS} more.`));
    results.hidden = !query;
  }

  input.addEventListener("focus", showResults);
  input.addEventListener("input", showResults);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await showResults();
    results.querySelector("a")?.click();
  });
  form.addEventListener("keydown", (event) => {
    /** @type {HTMLElement[]} */
    const stops = [input, ...results.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
    } else if (event.key === "Escape") {
      input.value = "";
      results.hidden = true;
      input.focus();
    }
  });
  addEventListener("click", (event) => {
    if (!event.composedPath().includes(input)) results.hidden = true;
  });
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
    if (event.key === "/" && !isTyping) {
      event.preventDefault();
      input.focus();
    }
  });
})();
