/** A row of a listing. It is kept as text until it shows, since a listing may have a hundred pages. */
// biome-ignore lint/correctness/noUnusedVariables: listing.js uses it.
class ListingRow {
  static #FRAME_NAME = "loopbook-rows";
  /** A frame gives no sign when its file is missing. */
  static #PATIENCE_MS = 10_000;

  #html;
  /** @type {HTMLTableRowElement | undefined} */
  #element;
  isFolded = false;

  /** @param {HTMLTableRowElement} row */
  constructor(row) {
    if (row.isConnected) this.#element = row;
    else this.#html = row.outerHTML;
    this.cells = [...row.cells].map((cell) => cell.textContent);
    this.text = this.cells.join(" ").toLowerCase();
    this.depth = Number(row.style.getPropertyValue("--depth"));
    this.isCold = "cold" in row.dataset;
    const { module, rules = "", items = "" } = row.dataset;
    /** What each of the menus can choose it by. @type {Record<string, (string | undefined)[]>} */
    this.tags = { module: [module], rule: rules.split(" "), item: items.split(" ") };
  }

  get element() {
    this.#element ??= ListingRow.#parse(`<table>${this.#html}</table>`).querySelectorAll("tr")[0];
    return this.#element;
  }

  /**
   * @param {Query} query
   * @param {string} around The text of its function's row, which also finds it.
   * @returns {boolean}
   */
  matches(query, around) {
    /** @type {(word: string) => boolean} */
    const has = (word) => this.text.includes(word) || around.includes(word);
    if (query.words.every(has)) return true;
    const [, file, first, last = first] = this.cells[0].match(/ at (.+):(\d+)(?:-(\d+))?$/) ?? [];
    const isThere = file !== undefined && query.nearnessTo(file) > 0 && query.liesWithin(Number(first), Number(last));
    return isThere && query.otherWords.every(has);
  }

  /** @type {(html: string) => DocumentFragment} */
  static #parse = (innerHTML) => Object.assign(document.createElement("template"), { innerHTML }).content;

  /** @type {(page: ParentNode) => HTMLTableElement | null} */
  static tableOf = (page) => page.querySelector('table:is([data-controls="flat"], [data-controls="tree"])');

  /** @type {(table: HTMLTableElement) => ListingRow[]} */
  static allIn = (table) => [...table.tBodies].flatMap((body) => [...body.rows].map((row) => new ListingRow(row)));

  /**
   * The rows of another page of this listing.
   * @param {string} address
   * @returns {Promise<ListingRow[]>}
   */
  static async load(address) {
    const html = await (location.protocol === "file:" ? ListingRow.#askFrame(address) : (await fetch(address)).text());
    const table = ListingRow.tableOf(ListingRow.#parse(html));
    if (!table) throw new Error(`${address} holds no listing`);
    return ListingRow.allIn(table);
  }

  /**
   * A page on a disk may not read another. It may open it in a frame, where `answerParent` hands over the table.
   * @param {string} src
   * @returns {Promise<string>}
   */
  static #askFrame(src) {
    const frame = Object.assign(document.createElement("iframe"), { src, name: ListingRow.#FRAME_NAME, hidden: true });
    const listening = new AbortController();
    const answer = new Promise((resolve, reject) => {
      addEventListener("message", ({ source, data }) => source === frame.contentWindow && resolve(data), listening);
      setTimeout(reject, ListingRow.#PATIENCE_MS);
    });
    document.body.append(frame);
    return answer.finally(() => {
      listening.abort();
      frame.remove();
    });
  }

  /**
   * Only on a disk: on a server, a page of any other site could be the parent.
   * @param {HTMLTableElement} table
   * @returns {boolean} Whether this page was opened for its rows.
   */
  static answerParent(table) {
    const isAsked = location.protocol === "file:" && window.name === ListingRow.#FRAME_NAME;
    if (isAsked) parent.postMessage(table.outerHTML, "*");
    return isAsked;
  }
}
