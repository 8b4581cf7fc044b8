/** The buttons that sort a table of figures, and the order that they ask for. */
class Sorter {
  static #collator = new Intl.Collator("en", { numeric: true });

  /** A column's id, after a minus for the largest first. Empty for the order of the page. */
  order = "";

  /**
   * @param {HTMLTableElement} table
   * @param {(order: string) => void} onChoice
   */
  constructor(table, onChoice) {
    this.headers = [...table.querySelectorAll("th")];
    for (const header of this.headers) {
      const id = header.dataset.id ?? "";
      const [first, second] = header.classList.contains("n") ? [`-${id}`, id] : [id, `-${id}`];
      const button = Object.assign(document.createElement("button"), { ariaLabel: `Sort by ${header.textContent}` });
      button.addEventListener("click", () => onChoice({ [first]: second, [second]: "" }[this.order] ?? first));
      header.append(button);
    }
  }

  /**
   * The number in a cell, or the middle of its range. NaN for a missing value.
   * @param {string} text
   * @returns {number}
   */
  static numberIn(text) {
    const figures =
      text
        .replaceAll("−", "-")
        .replaceAll(",", "")
        .match(/-?\d+\.?\d*(e-?\d+)?/g) ?? [];
    const sum = figures.map(Number).reduce((total, figure) => total + figure, 0);
    return sum / (/^(<|up to)/.test(text) ? 2 : figures.length);
  }

  /**
   * Puts rows, or groups of them, in an order, and marks its column.
   * @template Unit
   * @param {string} order
   * @param {Unit[]} units
   * @param {(unit: Unit, column: number) => string | undefined} textOf
   * @returns {Unit[]}
   */
  sort(order, units, textOf) {
    this.order = order;
    const sign = order.startsWith("-") ? -1 : 1;
    const column = this.headers.findIndex((header) => header.dataset.id === order.replace(/^-/, ""));
    const direction = sign < 0 ? "descending" : "ascending";
    for (const [index, header] of this.headers.entries()) header.ariaSort = index === column ? direction : null;
    if (column < 0) return units;
    const keyed = units.map((unit) => {
      const text = textOf(unit, column) ?? "";
      return { unit, text, number: Sorter.numberIn(text) };
    });
    if (this.headers[column].classList.contains("n")) {
      // Missing values come last either way.
      keyed.sort(
        (a, b) => Number(Number.isNaN(a.number)) - Number(Number.isNaN(b.number)) || sign * (a.number - b.number),
      );
    } else {
      keyed.sort((a, b) => sign * Sorter.#collator.compare(a.text, b.text));
    }
    return keyed.map(({ unit }) => unit);
  }
}

// Listings have a script of their own, and nested rows would part from their parents.
for (const table of document.querySelectorAll("table")) {
  if (
    table.matches(".figures") &&
    !table.dataset.controls &&
    table.rows.length > 3 &&
    !table.querySelector("tr[style]")
  ) {
    const rows = [...table.tBodies].flatMap((body) => [...body.rows]);
    const sorter = new Sorter(table, (order) => {
      for (const row of sorter.sort(order, rows, (row, at) => row.cells[at]?.textContent)) row.parentNode?.append(row);
    });
  }
}
