/**
 * @typedef {Record<string, string | null>} Note The keys of a `[[note]]`, in the order in which they are written.
 *
 * @typedef {object} NotesLayout The notes file, cut at the values that can be edited.
 * @property {{before: string, note: number, key: string, written: string}[]} slots
 * @property {string} beforeNew
 * @property {string} afterNew
 * @property {boolean} isInline
 * @property {string} lineEnd
 */

/**
 * @param {NotesLayout} layout
 * @param {Note[]} changes For each note of the file, the keys that have changed.
 * @param {Note[]} added
 * @returns {string} The file with nothing else changed.
 */
// biome-ignore lint/correctness/noUnusedVariables: review.js uses it.
function notesFile({ slots, beforeNew, afterNew, isInline, lineEnd }, changes, added) {
  const separator = isInline ? ", " : lineEnd;

  /** @param {string} text JSON's escapes are TOML's, but TOML also forbids DEL. */
  const quoted = (text) => JSON.stringify(text).replaceAll("\u007f", "\\u007F");

  const old = slots.map(({ before, note, key, written }) => {
    const value = changes[note][key];
    if (typeof value !== "string") return before + written;
    return before + (written ? "" : `${separator}${key} = `) + quoted(value);
  });
  let text = old.join("") + beforeNew;
  for (const [index, note] of added.entries()) {
    const pairs = Object.entries(note).flatMap(([key, value]) => (value ? `${key} = ${quoted(value)}` : []));
    const table = pairs.join(separator);
    if (isInline) text += `${slots.length + index > 0 ? "," : ""}${lineEnd}  { ${table} }`;
    else text += `${text && lineEnd.repeat(text.endsWith("\n") ? 1 : 2)}[[note]]${lineEnd}${table}${lineEnd}`;
  }
  return text + afterNew;
}
