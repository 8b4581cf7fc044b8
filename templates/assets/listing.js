// Filters, folding and a choice of columns for the listings of loops, functions and files.
// The view is kept in the address, so that it can be shared. Filters and sorting act on the rows of all pages.
(() => {
  const ROWS_PER_PAGE = 1000;
  const MENUS = { module: "module", rule: "rule", item: "work item" };

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
   * @param {(Node | string)[]} children
   * @returns {HTMLElementTagNameMap[Tag]}
   */
  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  /** @type {(count: number) => string} */
  const grouped = (count) => count.toLocaleString("en");

  /** @type {(label: string) => HTMLAnchorElement[]} */
  const tabs = (label) => [...(document.querySelector(`.tabs[aria-label=${label}]`)?.querySelectorAll("a") ?? [])];

  /**
   * What sorting moves: each function with its loops in a tree, and single rows elsewhere.
   * @param {ListingRow[]} rows
   * @returns {ListingRow[][]}
   */
  function groupsOf(rows) {
    /** @type {ListingRow[][]} */
    const groups = [];
    for (const row of rows) {
      if (row.depth === 0 || groups.length === 0) groups.push([row]);
      else groups.at(-1)?.push(row);
    }
    return groups;
  }

  /**
   * The chosen rows with those that they are nested in, less what is folded away.
   * @param {ListingRow[]} rows
   * @param {Set<ListingRow>} chosen
   * @returns {ListingRow[]}
   */
  function unfolded(rows, chosen) {
    let [neededAbove, foldedAt] = [0, Infinity];
    const needed = rows.toReversed().filter((row) => {
      const isNeeded = chosen.has(row) || row.depth < neededAbove;
      if (isNeeded) neededAbove = row.depth;
      return isNeeded;
    });
    return needed.reverse().filter((row) => {
      if (row.depth > foldedAt) return false;
      foldedAt = row.isFolded ? row.depth : Infinity;
      return true;
    });
  }

  class Listing {
    view = new URLSearchParams();
    pages = tabs("Page").map((tab) => ({ tab, address: tab.href, isThis: tab.hasAttribute("aria-current") }));
    /** The rows of all pages, once they are needed. @type {ListingRow[] | undefined} */
    allRows;
    isLoading = false;
    /** The rows with others nested in them. @type {Set<ListingRow>} */
    parents = new Set();

    /** @param {HTMLTableElement} table */
    constructor(table) {
      this.table = table;
      this.ownRows = ListingRow.allIn(table);
      if (this.pages.length === 0) this.allRows = this.ownRows;
      this.findParents(this.ownRows);
      this.sorter = new Sorter(table, (order) => this.change("sort", order));
      this.headers = this.sorter.headers;
      this.elapsed = this.headers.findIndex((header) => header.dataset.id === "elapsed");
      this.filters = this.makeFilters();
      this.choices = this.headers.slice(1).map((header) => this.makeChoice(header));
      this.count = element("output", {});
      this.printedCount = element("p", { className: "meta on-paper" });
      this.hiddenColumns = document.head.appendChild(element("style", {}));
      this.clearButton = element("button", { textContent: "Clear filters" });
      this.clearButton.addEventListener("click", () => {
        for (const { name } of this.filters) this.view.delete(name);
        this.change("text", "");
        this.filters[0].focus();
      });
      this.coldButton = element("button", {});
      this.coldButton.addEventListener("click", () => this.change("cold", this.view.has("cold") ? "" : "shown"));

      const controls = [...this.filters, this.clearButton, this.makeChooser(), this.count];
      table.parentElement?.before(element("div", { className: "controls" }, ...controls), this.printedCount);
      table.parentElement?.after(this.coldButton);
      // A reader who scrolls the rows wants the whole of their box, not the strip of it below a chart.
      table.parentElement?.addEventListener("scroll", function () {
        if (this.scrollTop > 0) this.scrollIntoView({ block: "nearest", behavior: "smooth" });
      });
      addEventListener("hashchange", () => this.readAddress());
      this.readAddress();
    }

    /** @returns {(HTMLInputElement | HTMLSelectElement)[]} */
    makeFilters() {
      const menus = Object.entries(MENUS).map(([name, noun]) => {
        const options = document.querySelectorAll(`#${name}-choices option`);
        return element("select", { name, ariaLabel: `Filter by ${noun}` }, new Option(`Any ${noun}`, ""), ...options);
      });
      const least = { type: "number", min: "0", step: "any", placeholder: "Least seconds" };
      const filters = [
        element("input", { name: "text", type: "search", placeholder: "Filter rows", ariaLabel: "Filter by text" }),
        ...menus,
        element("input", { name: "least", ariaLabel: "Filter by least elapsed seconds", ...least }),
      ];
      for (const filter of filters) filter.addEventListener("input", () => this.change(filter.name, filter.value));
      return filters;
    }

    /**
     * @param {HTMLTableCellElement} header
     * @returns {HTMLInputElement}
     */
    makeChoice(header) {
      const [name, defaultChecked] = [header.firstChild?.textContent ?? "", !("optional" in header.dataset)];
      const choice = element("input", { type: "checkbox", value: header.dataset.id, name, defaultChecked });
      choice.addEventListener("change", () => {
        const chosen = this.choices.filter(({ checked }) => checked).map(({ value }) => value);
        this.change("columns", [this.headers[0].dataset.id, ...chosen].join(" "));
      });
      return choice;
    }

    makeChooser() {
      const labels = this.choices.map((choice, at) => {
        return element("label", { title: this.headers[at + 1].title }, choice, ` ${choice.name}`);
      });
      const summary = element("summary", {}, "Columns");
      const chooser = element("details", {}, summary, element("div", {}, ...labels));
      addEventListener("click", (event) => {
        if (!event.composedPath().includes(chooser)) chooser.open = false;
      });
      addEventListener("keydown", (event) => {
        if (event.key !== "Escape" || !chooser.open) return;
        chooser.open = false;
        summary.focus();
      });
      return chooser;
    }

    /** @param {ListingRow[]} rows */
    findParents(rows) {
      for (const [at, row] of rows.entries()) if (rows[at + 1]?.depth > row.depth) this.parents.add(row);
    }

    readAddress() {
      const hash = location.hash.slice(1);
      // Any other is a place on the page, such as that of "Skip to content".
      if (hash.includes("=") || !hash) this.view = new URLSearchParams(hash);
      else if (this.view.size > 0) this.writeAddress();
      for (const [key, value] of [...this.view]) if (!value) this.view.delete(key);
      this.unfold();
      this.update();
    }

    writeAddress() {
      history.replaceState(null, "", `#${this.view}`);
    }

    /**
     * @param {string} key
     * @param {string} value Empty for the default.
     */
    change(key, value) {
      if (value) this.view.set(key, value);
      else this.view.delete(key);
      if (key !== "columns") this.view.delete("page");
      if (this.filters.some(({ name }) => name === key)) this.unfold();
      this.writeAddress();
      this.update();
    }

    /** A fold would hide what a new filter finds. */
    unfold() {
      for (const row of this.parents) row.isFolded = false;
    }

    async loadAllRows() {
      if (this.isLoading) return;
      this.isLoading = true;
      const pages = [];
      try {
        for (const { address, isThis } of this.pages) {
          this.say(`Reading page ${pages.length + 1} of ${this.pages.length}…`);
          pages.push(isThis ? this.ownRows : await ListingRow.load(address));
        }
        this.allRows = pages.flat();
        this.findParents(this.allRows);
        this.update();
      } catch {
        this.say(`Page ${pages.length + 1} could not be read, so these are this page's rows alone.`);
      }
      this.isLoading = false;
    }

    /** @param {string} count */
    say(count) {
      this.count.value = count;
      const filters = this.filters.filter(({ value }) => value).map(({ name, value }) => `${name} “${value}”`);
      const hidden = this.choices.filter(({ checked }) => !checked).length;
      this.printedCount.textContent = [
        `Printed: ${count}`,
        filters.length > 0 && `filtered by ${filters.join(", ")}`,
        hidden > 0 && `${this.headers.length - hidden} of ${this.headers.length} columns`,
      ]
        .filter(Boolean)
        .join(" · ");
    }

    update() {
      this.showControls();
      const isFiltered = this.filters.some(({ name }) => this.view.has(name));
      const needsAll = isFiltered || this.view.has("sort");
      const rows = (needsAll && this.allRows) || this.ownRows;
      const showsCold = isFiltered || this.view.has("cold") || (needsAll && this.pages.length > 0);
      const chosen = new Set(this.matching(rows).filter((row) => showsCold || !row.isCold));
      const sorted = this.sorter.sort(this.view.get("sort") ?? "", groupsOf(rows), ([row], at) => row.cells[at]);
      const shown = unfolded(sorted.flat(), chosen);

      const pageCount = Math.max(1, Math.ceil(shown.length / ROWS_PER_PAGE));
      const page = Math.min(Math.max(Number.parseInt(this.view.get("page") ?? "", 10) || 1, 1), pageCount);
      this.showRows(shown.slice((page - 1) * ROWS_PER_PAGE, page * ROWS_PER_PAGE));
      const isWhole = rows === this.allRows;
      this.showTabs(isWhole ? { page, pageCount } : undefined);

      const cold = rows.filter((row) => row.isCold).length;
      this.coldButton.hidden = cold === 0 || (showsCold && !this.view.has("cold")) || isFiltered;
      this.coldButton.textContent = `${showsCold ? "Hide" : "Show"} ${cold} rows under 0.1 % of the run`;
      this.clearButton.hidden = !isFiltered;
      const count = shown.filter((row) => chosen.has(row)).length;
      const where = !isWhole ? " on this page" : pageCount > 1 ? `, page ${page} of ${pageCount}` : "";
      this.say(`${grouped(count)} of ${grouped(rows.length)} rows${where}`);
      if (needsAll && !isWhole) this.loadAllRows();
    }

    /** A filter that the address sets always shows, also with a value that no row has. */
    showControls() {
      for (const filter of this.filters) {
        const value = this.view.get(filter.name) ?? "";
        if (filter instanceof HTMLSelectElement) {
          if (![...filter.options].some((it) => it.value === value)) filter.add(new Option(`${value} (no row)`, value));
          filter.hidden = !value && filter.length < 3;
        } else if (filter.name === "least") {
          filter.hidden = !value && this.elapsed < 0;
        }
        if (filter.value !== value) filter.value = value;
      }
      const columns = this.view.get("columns")?.split(" ");
      for (const choice of this.choices) choice.checked = columns?.includes(choice.value) ?? choice.defaultChecked;
      const hidden = this.choices.flatMap(({ checked }, index) => (checked ? [] : [`:nth-child(${index + 2})`]));
      const rule = `.figures tr > :is(${hidden.join()}) { display: none; }`;
      if (this.hiddenColumns.textContent !== rule) this.hiddenColumns.textContent = rule;
    }

    /** @type {(rows: ListingRow[]) => ListingRow[]} */
    matching(rows) {
      const [query, least] = [new Query(this.view.get("text") ?? ""), Number(this.view.get("least"))];
      const menus = [...this.view].filter(([name]) => Object.hasOwn(MENUS, name));
      let functionText = "";
      return rows.filter((row) => {
        if (row.depth === 0) functionText = row.text;
        return (
          menus.every(([name, value]) => row.tags[name].includes(value)) &&
          (!least || Sorter.numberIn(row.cells[this.elapsed] ?? "") >= least) &&
          row.matches(query, functionText)
        );
      });
    }

    /** @param {ListingRow[]} rows */
    showRows(rows) {
      const elements = rows.map((row) => {
        if (this.parents.has(row)) this.foldButton(row).ariaExpanded = String(!row.isFolded);
        return row.element;
      });
      for (const body of [...this.table.tBodies]) body.remove();
      this.table.append(element("tbody", {}, ...elements));
    }

    /** @type {(row: ListingRow) => HTMLButtonElement} */
    foldButton(row) {
      const known = row.element.querySelector("button");
      if (known) return known;
      const button = element("button", { ariaLabel: `Loops in ${row.cells[0]}` });
      button.addEventListener("click", () => {
        const scrolled = this.table.parentElement?.scrollTop;
        row.isFolded = !row.isFolded;
        this.update();
        button.focus({ preventScroll: true });
        this.table.parentElement?.scrollTo({ top: scrolled });
      });
      row.element.cells[0].prepend(button);
      return button;
    }

    /**
     * Hands the view on to the other runs and pages.
     * @param {{page: number, pageCount: number} | undefined} found The pages of what was found among all rows.
     */
    showTabs(found) {
      const view = new URLSearchParams(this.view);
      view.delete("page");
      for (const tab of tabs("Run")) tab.href = tab.href.split("#")[0] + (view.size > 0 ? `#${view}` : "");
      for (const [at, { tab, address, isThis }] of this.pages.entries()) {
        tab.href = found ? `#${view}&page=${at + 1}` : address + (view.size > 0 ? `#${view}` : "");
        tab.hidden = found !== undefined && at >= found.pageCount;
        tab.ariaCurrent = (found ? found.page === at + 1 : isThis) ? "page" : null;
      }
    }
  }

  const table = ListingRow.tableOf(document);
  if (table && !ListingRow.answerParent(table)) new Listing(table);
})();
