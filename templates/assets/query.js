/** What a reader types into search or into a listing's filter: words, of which one may name a line of a file. */
// biome-ignore lint/correctness/noUnusedVariables: search.js and listing.js use it.
class Query {
  /** `ams.c:3674`, with what editors and compilers add to it: `dir/ams.c:3674:12:`, `ams.c(3674,12)`. */
  static #PLACE = /^(.+?)(?::(?:(\d+)(?:-\d*|[:.]\d+)?:?)?|\((\d+)(?:,\d+)?\):?)$/;

  /** @param {string} typed */
  constructor(typed) {
    this.words = typed.toLowerCase().split(/\s+/).filter(Boolean);
    const [word, path, ...lines] = this.words.map((word) => word.match(Query.#PLACE)).find(Boolean) ?? [];
    /** The folders and the file's name, from the last to the first. Empty if no word names a place. */
    this.path = Query.#partsOf(path ?? "");
    /** Undefined while the colon has no number after it. */
    this.line = lines.filter(Boolean).map(Number).at(0);
    const isCompilerMessage = word === this.words[0] && word?.endsWith(":");
    this.otherWords = isCompilerMessage ? [] : this.words.filter((other) => other !== word);
  }

  /** @type {(path: string) => string[]} */
  static #partsOf = (path) => path.toLowerCase().split(/[/\\]/).filter(Boolean).reverse();

  /**
   * How many parts this path shares with the query's, from the file's name backwards.
   * A report seldom spells a path as the reader's editor does, so the name alone is enough for a match.
   * @param {string} path
   * @returns {number}
   */
  nearnessTo(path) {
    const parts = Query.#partsOf(path);
    const differing = this.path.findIndex((part, at) => part !== parts[at]);
    return differing < 0 ? this.path.length : differing;
  }

  /** @type {(first: number, last: number) => boolean} */
  liesWithin = (first, last) => this.line === undefined || (first <= this.line && this.line <= last);
}
