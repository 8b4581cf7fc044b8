/** A note of the review page, or a work item that has none yet. Its fields, its printed line and its part of the
 * download all come from `value`. */
// biome-ignore lint/correctness/noUnusedVariables: review.js uses it.
class ReviewRow {
  static OWNERS_ID = "review-owners";
  /** What the program accepts as a ticket. */
  static #WEB_ADDRESS = /^https?:\/\/[^\s\p{Cc}<>"\\|]+$/iu;

  /** @type {Map<string, HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>} */
  #fields = new Map();
  #conflicts = Object.assign(document.createElement("p"), { className: "notice" });
  #line;
  #draft;

  /**
   * @param {HTMLElement} element
   * @param {Note} note As the file has it.
   * @param {string} subject What the draft knows it by.
   * @param {ReviewDraft} draft
   * @param {string[]} statuses
   */
  constructor(element, note, subject, draft, statuses) {
    this.element = element;
    this.note = note;
    this.subject = subject;
    this.#draft = draft;
    this.#line = element.querySelector(".review-note") ?? element.appendChild(document.createElement("p"));

    const [status, owner] = [document.createElement("select"), document.createElement("input")];
    status.append(...statuses.map((name) => new Option(name)));
    owner.setAttribute("list", ReviewRow.OWNERS_ID);
    const comment = Object.assign(document.createElement("textarea"), { rows: 1 });
    for (const [key, field] of Object.entries({ status, owner, ticket: document.createElement("input"), comment })) {
      const ariaLabel = key[0].toUpperCase() + key.slice(1);
      // After Back, a browser would otherwise refill the fields by their order, which a build changes.
      Object.assign(field, { name: key, ariaLabel, placeholder: ariaLabel, autocomplete: "off" });
      field.addEventListener("input", () => this.#edit(key, ReviewRow.#asRead(field.value)));
      this.#fields.set(key, field);
    }
    const all = Object.assign(document.createElement("div"), { className: "fields" });
    all.append(...this.#fields.values(), this.#conflicts);
    element.append(all);
  }

  /** @param {string} typed The program trims a value, and TOML cannot hold half a character. */
  static #asRead(typed) {
    return typed.replace(/\p{Cs}/gu, "\ufffd").replace(/^\p{White_Space}+|\p{White_Space}+$/gu, "");
  }

  /** @param {string} key */
  written(key) {
    return this.note[key] ?? "";
  }

  /** @param {string} key */
  value(key) {
    return this.#draft.get(this.subject, key)?.to ?? this.written(key);
  }

  get owner() {
    return this.value("owner");
  }

  get status() {
    return this.value("status");
  }

  /** @returns {Note} The keys that differ from the file's. */
  get changes() {
    const keys = [...this.#fields.keys()].filter((key) => this.value(key) !== this.written(key));
    return Object.fromEntries(keys.map((key) => [key, this.value(key)]));
  }

  /** The keys that the file has changed too. */
  get conflicts() {
    return Object.keys(this.changes).filter((key) => this.#draft.get(this.subject, key)?.from !== this.written(key));
  }

  get isChanged() {
    return Object.keys(this.changes).length > 0;
  }

  /**
   * @param {string} key
   * @param {string} to
   */
  #edit(key, to) {
    this.#draft.set(this.subject, key, { ...this.#draft.get(this.subject, key), from: this.written(key), to });
    this.show();
  }

  show() {
    for (const [key, field] of this.#fields) {
      this.#draft.settle(this.subject, key, this.written(key));
      if (ReviewRow.#asRead(field.value) !== this.value(key)) field.value = this.value(key);
    }
    const isValid = !this.changes.ticket || ReviewRow.#WEB_ADDRESS.test(this.changes.ticket);
    const fault = isValid ? "" : "Give an address that starts with https://, or use the comment.";
    this.#fields.get("ticket")?.setCustomValidity(fault);
    this.element.classList.toggle("drafted", this.isChanged);
    this.#showLine(isValid);
    this.#conflicts.hidden = this.conflicts.length === 0;
    this.#conflicts.replaceChildren(...this.conflicts.flatMap((key) => this.#conflict(key)));
  }

  /** @param {boolean} isTicketValid Writes what `parts/note.html` does. */
  #showLine(isTicketValid) {
    const [ticket, comment] = [this.value("ticket"), this.value("comment")];
    const standing = (this.status === "done" && this.element.dataset.whenDone) || this.status;
    const link = isTicketValid && Object.assign(document.createElement("a"), { href: ticket, textContent: "ticket" });
    const remark = comment && Object.assign(document.createElement("span"), { textContent: comment });
    const parts = [this.owner, ticket && (link || ticket), remark].flatMap((part) => (part ? [" · ", part] : []));
    const label = Object.assign(document.createElement("b"), { textContent: "Review:" });
    this.#line.className = standing === this.status ? "review-note" : "review-note notice";
    this.#line.replaceChildren(label, ` ${standing}`, ...parts);
  }

  /** @param {string} key */
  #conflict(key) {
    const button = Object.assign(document.createElement("button"), { textContent: `Use the file's ${key}` });
    button.addEventListener("click", () => {
      this.#edit(key, this.written(key));
      this.element.dispatchEvent(new Event("input", { bubbles: true }));
    });
    return [`The file's ${key} has changed to “${this.written(key)}” since you edited it. `, button, " "];
  }
}
