/**
 * @typedef {object} GroupedRow
 * @property {HTMLElement} element
 * @property {string} owner
 * @property {string} status
 */

/** The review page's lists by owner, and the table that counts them, as a build would make them from the draft. */
// biome-ignore lint/correctness/noUnusedVariables: review.js uses it.
class ReviewGroups {
  #container = /** @type {HTMLElement} */ (document.getElementById("review-groups"));
  #counts = Object.assign(document.createElement("div"), { className: "scroll", tabIndex: 0 });
  /** @type {Map<string, string>} The id of each group's heading. */
  #anchors = new Map();
  #statuses;
  #headings;

  /**
   * @param {string[]} statuses
   * @param {{nobody: string, unattached: string}} headings
   */
  constructor(statuses, headings) {
    this.#statuses = statuses;
    this.#headings = headings;
  }

  /**
   * Puts each row under its owner. This is not done as people type, since the row would leave their sight.
   * @param {GroupedRow[]} rows
   */
  arrange(rows) {
    const parts = document.createDocumentFragment();
    this.#anchors.clear();
    for (const { title, members } of this.#groups(rows)) {
      const id = `owner-${parts.childElementCount / 2 + 1}`;
      const list = Object.assign(document.createElement("ul"), { className: "review" });
      members.sort((a, b) => this.#statuses.indexOf(a.status) - this.#statuses.indexOf(b.status));
      for (const { element } of members) list.append(element);
      parts.append(Object.assign(document.createElement("h2"), { id, textContent: title }), list);
      this.#anchors.set(title, id);
    }
    this.#container.replaceChildren(this.#counts, parts);
    this.count(rows);
  }

  /** @param {GroupedRow[]} rows */
  count(rows) {
    const table = Object.assign(document.createElement("table"), { ariaLabel: "Work by owner and status" });
    const [head, body] = [table.createTHead().insertRow(), table.createTBody()];
    for (const [column, name] of ["owner", ...this.#statuses].entries()) {
      const textContent = name[0].toUpperCase() + name.slice(1);
      head.append(Object.assign(document.createElement("th"), { textContent, className: column ? "n" : "" }));
    }
    for (const { title, members } of this.#groups(rows)) {
      const [line, id] = [body.insertRow(), this.#anchors.get(title)];
      const link = Object.assign(document.createElement("a"), { href: `#${id}`, textContent: title });
      line.insertCell().append(id ? link : title);
      for (const status of this.#statuses) {
        const count = members.filter((row) => row.status === status).length;
        Object.assign(line.insertCell(), { textContent: count || "", className: "n" });
      }
    }
    this.#counts.replaceChildren(table);
  }

  /** @param {GroupedRow[]} rows */
  #groups(rows) {
    /** @param {GroupedRow} row */
    const isUnattached = (row) => "unattached" in row.element.dataset;
    const attached = rows.filter((row) => !isUnattached(row));
    const owners = [...new Set(attached.flatMap((row) => row.owner || []))].sort();
    const groups = [...owners, ""].map((owner) => {
      return { title: owner || this.#headings.nobody, members: attached.filter((row) => row.owner === owner) };
    });
    groups.push({ title: this.#headings.unattached, members: rows.filter(isUnattached) });
    return groups.filter(({ members }) => members.length > 0);
  }
}
