import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SITES } from "./build-sites.js";
import { expect, test } from "./fixtures.js";
import { download, makeBook, rowOf, writtenNotes } from "./review-book.js";

const AWKWARD = 'a "b" \'c\' \\n """ </script> {{ x }} é😀\u007f\t# [[note]]\nline two';
const NOTES = String.raw`
[[note]]
function = "gone<T>"
status = "won't fix"
comment = "tab\t bell\u0007 delete\u007F \"\"\" \\ \r end"

[[note]]
loop = "ams.c:3672-3675"
function = "hypre_ParCSRRelax"
owner = "Solvers"
ticket = "https://example.org/1?a=b&c='d'"
`;

test("the downloaded notes hold the old ones and the edits, and load back", async ({ page, visit }, info) => {
  const book = makeBook(info, NOTES);
  await visit(book.page);
  const before = await writtenNotes(page);
  expect(before).toHaveLength(2);

  const row = page.locator("[data-note]:not([data-position])").first();
  const { item } = JSON.parse(await row.getAttribute("data-note"));
  await row.getByLabel("Status").selectOption("tried without gain");
  await row.getByLabel("Owner").fill("Set-up");
  await row.getByLabel("Comment").fill(AWKWARD);
  book.build(await download(page));
  await visit(book.page);
  const added = expect.objectContaining({ item, status: "tried without gain", owner: "Set-up", comment: AWKWARD });
  expect(await writtenNotes(page)).toEqual([...before, added]);
  await expect(page.locator("h2")).toHaveText(["Set-up", "Solvers", "No owner", "Notes that no longer attach"]);
  expect(readFileSync(join(SITES, book.site, "amg/index.html"), "utf8")).toContain("left out of the total");
});

test("a ticket that is no web address holds up the download", async ({ page, visit }, info) => {
  await visit(makeBook(info, NOTES).page);
  const ticket = page.getByLabel("Ticket").first();
  await ticket.fill("javascript:alert(1)");
  await page.reload();
  await expect(page.locator("a[href^=javascript]")).toHaveCount(0);
  await page.getByRole("button", { name: "Download notes.toml" }).click();
  await expect(ticket).toBeFocused();
  await expect(page.locator("#review-controls output")).toContainText("until you download");
});

const TABLES = `# Agreed in March
[[note]] # the first
function = 'hypre_ParCSRRelax'
owner = 'Ada' # until June
comment = """
# no comment""" # but this is

# The end`;
const EDITED_TABLES = `# Agreed in March
[[note]] # the first
function = 'hypre_ParCSRRelax'
owner = "" # until June
comment = """
# no comment""" # but this is
status = "in progress"

# The end

[[note]]
item = "ITEM"
status = "open"
owner = "New"
`;
const windows = (text) => text.replaceAll("\n", "\r\n");

for (const [form, notes, edited] of [
  ["tables", TABLES, EDITED_TABLES],
  ["tables with Windows line ends", windows(TABLES), windows(EDITED_TABLES)],
  [
    "an inline list",
    "note = [ # all\n  { function = 'hypre_ParCSRRelax', owner = 'Ada' }, # one\n]",
    `note = [ # all
  { function = 'hypre_ParCSRRelax', owner = "", status = "in progress" },
  { item = "ITEM", status = "open", owner = "New" }, # one
]`,
  ],
]) {
  test(`a download of ${form} changes only what was edited`, async ({ page, visit }, info) => {
    const book = makeBook(info, notes);
    await visit(book.page);
    expect(await download(page)).toBe(notes);

    await rowOf(page, "hypre_ParCSRRelax").getByLabel("Owner").fill("");
    await rowOf(page, "hypre_ParCSRRelax").getByLabel("Status").selectOption("in progress");
    const blank = page.locator("[data-note]:not([data-position])").first();
    const { item } = JSON.parse(await blank.getAttribute("data-note"));
    await blank.getByLabel("Owner").fill("New");
    const file = await download(page);
    expect(file).toBe(edited.replace("ITEM", item));
    book.build(file);
    await page.reload();
    expect(await writtenNotes(page)).toMatchObject([{ owner: null, status: "in progress" }, { owner: "New" }]);
  });
}
