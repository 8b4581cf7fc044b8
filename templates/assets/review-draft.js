/**
 * @typedef {object} Edit
 * @property {string} from What the notes file said when it was made.
 * @property {string} to
 * @property {string} [downloaded] What the last download held.
 */

/**
 * The edits of one book's review page that its notes file does not hold yet. Each is an item of the browser's storage
 * by itself, so that two tabs cannot overwrite each other's.
 */
// biome-ignore lint/correctness/noUnusedVariables: review.js uses it.
class ReviewDraft {
  /** False once the browser has refused storage. The edits then last as long as the page. */
  isKept = true;
  /** @type {Map<string, Edit>} By subject and key. */
  #edits = new Map();
  #book;

  /** @param {string[]} book What tells it from other books in this browser. */
  constructor(book) {
    this.#book = `loopbook-review ${JSON.stringify(book)}`;
  }

  /** Takes in what other tabs and earlier visits have stored. */
  load() {
    this.#withStorage((storage) => {
      const prefix = `${this.#book} `;
      const names = Object.keys(storage).filter((name) => name.startsWith(prefix));
      this.#edits = new Map(names.sort().map((name) => [name.slice(prefix.length), JSON.parse(storage[name])]));
    });
  }

  /** @returns {string | null | undefined} The version of the notes file that the page opened last was built from. */
  get version() {
    return this.#withStorage((storage) => storage.getItem(this.#book));
  }

  /** @param {string} version */
  set version(version) {
    this.#withStorage((storage) => storage.setItem(this.#book, version));
  }

  /** @returns {{subject: string, key: string, edit: Edit}[]} */
  all() {
    return [...this.#edits].map(([name, edit]) => {
      const [subject, key] = JSON.parse(name);
      return { subject, key, edit };
    });
  }

  /**
   * @param {string} subject
   * @param {string} key
   */
  get(subject, key) {
    return this.#edits.get(JSON.stringify([subject, key]));
  }

  /**
   * @param {string} subject
   * @param {string} key
   * @param {Edit} [edit] Without it, the key has no edit.
   */
  set(subject, key, edit) {
    const name = JSON.stringify([subject, key]);
    const stored = `${this.#book} ${name}`;
    if (edit) this.#edits.set(name, edit);
    else this.#edits.delete(name);
    this.#withStorage((storage) => (edit ? storage.setItem(stored, JSON.stringify(edit)) : storage.removeItem(stored)));
  }

  /**
   * Drops an edit that the notes file has caught up with or overtaken. Where the file has changed in another way, the
   * edit's `from` stays different from it.
   * @param {string} subject
   * @param {string} key
   * @param {string} written What the file says now.
   */
  settle(subject, key, written) {
    const edit = this.get(subject, key);
    if (!edit) return;
    const { from, to, downloaded } = edit;
    // An edit that undoes a download must outlast the build that takes the download in.
    const isOver = written === from ? to === from && (downloaded ?? to) === to : to === written || to === downloaded;
    if (isOver) this.set(subject, key);
    else if (written === downloaded) this.set(subject, key, { from: written, to });
  }

  /**
   * @template Result
   * @param {(storage: Storage) => Result} act
   */
  #withStorage(act) {
    try {
      if (this.isKept) return act(localStorage);
    } catch {
      this.isKept = false;
    }
  }
}
