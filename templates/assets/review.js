// Makes the review page editable, keeps a draft of the edits, and saves them as a file. Nothing leaves the browser.
(() => {
  const SUBJECT_KEYS = ["report", "item", "loop", "function", "rule"];

  const controls = /** @type {HTMLElement} */ (document.getElementById("review-controls"));
  const { fileName = "", statuses: statusList = "", settings = "" } = controls.dataset;
  const { title, version, layout, headings } = JSON.parse(settings);
  const statuses = statusList.split(",");
  // `loopbook serve` shows every book at one address, and marks each page with its book's folder.
  const folder = document.querySelector("[data-book-folder]")?.getAttribute("data-book-folder");
  const draft = new ReviewDraft([location.pathname, folder ?? title]);
  const groups = new ReviewGroups(statuses, headings);
  const message = document.createElement("output");
  const owners = Object.assign(document.createElement("datalist"), { id: ReviewRow.OWNERS_ID });
  const discardButton = button("Discard the draft", discard);
  /** @type {Map<string, ReviewRow>} By subject. */
  const rowOf = new Map();
  const rows = () => [...rowOf.values()];

  /**
   * @param {string} textContent
   * @param {() => void} onclick
   */
  function button(textContent, onclick) {
    return Object.assign(document.createElement("button"), { textContent, onclick });
  }

  /** Gives each row its subject: what its note is about, and how many later notes are about the same. */
  function readRows() {
    const elements = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-note]"))];
    const [later, found] = [new Map(), new Map()];
    for (const element of elements.toSorted((a, b) => positionOf(b) - positionOf(a))) {
      const note = JSON.parse(element.dataset.note ?? "");
      const about = SUBJECT_KEYS.map((key) => note[key]);
      const count = later.get(JSON.stringify(about)) ?? 0;
      later.set(JSON.stringify(about), count + 1);
      found.set(element, new ReviewRow(element, note, JSON.stringify([...about, count]), draft, statuses));
    }
    for (const row of elements.map((element) => found.get(element))) rowOf.set(row.subject, row);
  }

  /** @param {HTMLElement} element Its note's place in the file; -1 if the file has none. */
  function positionOf(element) {
    return Number(element.dataset.position ?? -1);
  }

  /**
   * A work item's note names its report only in a book of several, so its subject changes as reports come and go.
   * @param {Note} note
   * @returns {ReviewRow | undefined} The one row that it can mean.
   */
  function successor(note) {
    const alike = rows().filter((row) => {
      return SUBJECT_KEYS.every(
        (key) => row.note[key] === note[key] || (key === "report" && !(row.note[key] && note[key])),
      );
    });
    return alike.length === 1 ? alike[0] : undefined;
  }

  /**
   * @param {Note} note
   * @param {string} subject
   * @returns {ReviewRow} For edits whose work or note the site has lost. They are downloaded like any other.
   */
  function strayRow(note, subject) {
    const element = document.createElement("li");
    const about = element.appendChild(document.createElement("div"));
    const textContent = "This is in your draft, and no longer in the site.";
    about.append(SUBJECT_KEYS.flatMap((key) => (note[key] ? `${key} ${note[key]}` : [])).join(", "));
    about.append(Object.assign(document.createElement("p"), { className: "meta", textContent }));
    element.dataset.unattached = "";
    return new ReviewRow(element, { ...note, status: statuses[0] }, subject, draft, statuses);
  }

  /** Shows the stored draft, with a row for each of its edits. */
  function load() {
    const known = rowOf.size;
    draft.load();
    for (const { subject, key, edit } of draft.all()) {
      if (rowOf.has(subject)) continue;
      const note = Object.fromEntries(SUBJECT_KEYS.map((name, index) => [name, JSON.parse(subject)[index]]));
      const row = successor(note);
      if (row && !draft.get(row.subject, key)) {
        draft.set(row.subject, key, edit);
        draft.set(subject, key);
      } else {
        rowOf.set(subject, strayRow(note, subject));
      }
    }
    for (const row of rows()) row.show();
    if (rowOf.size > known) groups.arrange(rows());
    summarize();
  }

  /** A page from before a build would download the old notes, and take the draft for more than it is. */
  function isOutdated() {
    return (draft.version ?? version) !== version;
  }

  function isDownloaded() {
    return draft.all().every(({ edit }) => edit.to === edit.downloaded);
  }

  function advice() {
    if (!rows().some((row) => row.isChanged)) return "";
    if (isDownloaded()) return `Put ${fileName} beside book.toml and build again.`;
    if (!draft.isKept)
      return "This browser keeps no draft: your changes are only on this page until you download them.";
    const conflict = rows().some((row) => row.conflicts.length > 0) ? " Some replace later changes to the file." : "";
    return `Your changes are only in this browser until you download them.${conflict}`;
  }

  function summarize() {
    groups.count(rows());
    message.value = advice();
    discardButton.hidden = !message.value;
  }

  function offerOwners() {
    const names = new Set(rows().flatMap((row) => row.owner || []));
    owners.replaceChildren(...[...names].sort().map((name) => new Option(name)));
  }

  function download() {
    const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll(".review input"));
    if (![...inputs].every((input) => input.reportValidity())) return;
    const [changes, added] = /** @type {Note[][]} */ ([[], []]);
    for (const row of rows()) {
      if (positionOf(row.element) >= 0) changes[positionOf(row.element)] = row.changes;
      else if (row.isChanged) added.push({ ...row.note, ...row.changes });
    }
    const file = new Blob([notesFile(layout, changes, added)], { type: "application/toml" });
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: fileName }).click();
    for (const { subject, key, edit } of draft.all()) draft.set(subject, key, { ...edit, downloaded: edit.to });
    showAll();
  }

  function discard() {
    if (!confirm(`Discard every change that ${fileName} did not hold when this site was built?`)) return;
    for (const { subject, key } of draft.all()) draft.set(subject, key);
    showAll();
  }

  function showAll() {
    load();
    groups.arrange(rows());
    offerOwners();
  }

  // Back may bring a page out of the browser's cache. Any other way of opening it brings the latest.
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (arrival?.type === "back_forward" && isOutdated()) return location.reload();
  draft.version = version;
  readRows();
  showAll();
  controls.append(button(`Download ${fileName}`, download), discardButton, message, owners);

  const catchUp = () => (isOutdated() ? location.reload() : load());
  addEventListener("storage", catchUp);
  addEventListener("pageshow", (event) => event.persisted && catchUp());
  addEventListener("input", summarize);
  addEventListener("change", offerOwners);
  addEventListener("beforeprint", showAll);
  addEventListener("beforeunload", (event) => draft.isKept || isDownloaded() || event.preventDefault());
})();
