import { expect, ORIGINS, printed, test } from "./fixtures.js";
import { download, makeBook, rowOf } from "./review-book.js";

const RELAX = "hypre_ParCSRRelaxThreads";
const note = (keys) => `[[note]]\nfunction = "${RELAX}"\n${keys}\n`;
const field = (page, subject, label = "Owner") => rowOf(page, subject).getByLabel(label);
const message = (page) => page.locator("#review-controls output");

/** The ids of the work items that have no note, as the page lists them. */
function items(page) {
  const rows = page.locator("[data-note]:not([data-position])");
  return rows.evaluateAll((rows) => rows.map((row) => JSON.parse(row.dataset.note).item));
}

/** Each owner that is filled in, by its row's subject. */
function owners(page) {
  return page.locator("[data-note]").evaluateAll((rows) => {
    const pairs = rows.map((row) => [JSON.parse(row.dataset.note), row.querySelector("[name=owner]").value]);
    return Object.fromEntries(pairs.filter(([, owner]) => owner).map(([it, owner]) => [it.item ?? it.function, owner]));
  });
}

for (const from of ORIGINS) {
  test.describe(`a draft from ${from}${from === ORIGINS[0] ? "" : " @chromium"}`, () => {
    test.use({ from });

    test("outlasts Back, a reload and a build that reorders the page", async ({ page, visit }, info) => {
      const book = makeBook(info, "");
      await visit(book.page);
      const [, item, , other] = await items(page);
      await field(page, item).pressSequentially("Set-up team");
      await rowOf(page, item).getByRole("link").last().click();
      await page.goBack();
      await expect.poll(() => owners(page)).toEqual({ [item]: "Set-up team" });
      await page.reload();
      await expect.poll(() => owners(page)).toEqual({ [item]: "Set-up team" });

      await rowOf(page, item).getByRole("link").last().click();
      const notes = `[[note]]\nitem = "${other}"\nowner = "Ada"\n`;
      book.build(notes);
      await page.goBack();
      await expect(field(page, item)).toHaveValue("Set-up team");
      await page.reload();
      await expect.poll(() => owners(page)).toEqual({ [item]: "Set-up team", [other]: "Ada" });
      expect(await download(page)).toBe(
        `${notes}\n[[note]]\nitem = "${item}"\nstatus = "open"\nowner = "Set-up team"\n`,
      );
    });

    test("prints as the site that is built from its download", async ({ page, visit }, info) => {
      const book = makeBook(info, note('owner = "Ada"'));
      await visit(book.page);
      const [first, second] = await items(page);
      await field(page, RELAX).fill("");
      await field(page, first, "Status").selectOption("done");
      await field(page, second).fill("Solvers");
      await field(page, second, "Ticket").fill("https://example.org/7");
      await field(page, second, "Comment").fill("<b>two</b>\nlines");
      await expect(page.getByRole("row", { name: "Solvers" })).toHaveText("Solvers1");
      const drafted = await printed(page);
      expect(drafted).toContain("Review: done, but the profile still shows it");
      book.build(await download(page));
      await page.reload();
      await expect(message(page)).toBeEmpty();
      expect((await printed(page)).split(/[ -]+/).sort()).toEqual(drafted.split(/[ -]+/).sort());
    });

    test("ends when a build takes it in, save what was typed since", async ({ page, visit }, info) => {
      const book = makeBook(info, note(""));
      await visit(book.page);
      await field(page, RELAX).fill("Ada");
      await field(page, RELAX, "Comment").fill("Second thoughts");
      const file = await download(page);
      await field(page, RELAX, "Comment").fill("");
      book.build(file);
      await page.reload();
      expect(await download(page)).toBe(file.replace("Second thoughts", ""));
      await expect(page.getByText("since you edited it")).toHaveCount(0);

      book.build(note('comment = "Later"'));
      await page.reload();
      await expect(field(page, RELAX)).toHaveValue("");
      await expect(field(page, RELAX, "Comment")).toHaveValue("Later");
      await expect(message(page)).toBeEmpty();
    });

    test("merges with a file that changed under it", async ({ page, visit }, info) => {
      const book = makeBook(info, note('owner = "Ada"'));
      await visit(book.page);
      await field(page, RELAX).fill("Mine");
      const changed = `# New\n${note('owner = "Theirs"\ncomment = "Theirs too"')}`;
      book.build(changed);
      await page.reload();
      await expect(rowOf(page, RELAX)).toContainText("owner has changed to “Theirs”");
      await expect(field(page, RELAX)).toHaveValue("Mine");
      expect(await download(page)).toBe(changed.replace("Theirs", "Mine"));
    });

    test("gives way to the file on request", async ({ page, visit }, info) => {
      const book = makeBook(info, note(""));
      await visit(book.page);
      await field(page, RELAX).fill("Mine");
      await field(page, RELAX, "Comment").fill("Mine too");
      book.build(note('owner = "Theirs"'));
      await page.reload();
      await page.getByRole("button", { name: "Use the file's owner" }).click();
      await expect(field(page, RELAX)).toHaveValue("Theirs");
      await expect(field(page, RELAX, "Comment")).toHaveValue("Mine too");
      page.once("dialog", (dialog) => dialog.accept());
      await page.getByRole("button", { name: "Discard the draft" }).click();
      await page.reload();
      expect(await download(page)).toBe(note('owner = "Theirs"'));
    });

    test("keeps what the site has lost, and follows a note that gains a report", async ({ page, visit }, info) => {
      const book = makeBook(info, note(""));
      await visit(book.page);
      const [item] = await items(page);
      await field(page, RELAX).fill("Ada");
      await field(page, item).fill("Solvers");
      const notes = `[[note]]\nreport = "amg"\nitem = "${item}"\n`;
      book.build(notes);
      await page.reload();
      await expect(page.locator("li", { hasText: "no longer in the site" }).getByLabel("Owner")).toHaveValue("Ada");
      expect(await download(page)).toBe(`${notes}owner = "Solvers"\n\n${note('status = "open"\nowner = "Ada"')}`);
    });

    test("is shared by two tabs, also across a build", async ({ page, context, visit }, info) => {
      const book = makeBook(info, note(""));
      await visit(book.page);
      const tab = await context.newPage();
      await tab.goto(page.url());
      await field(page, RELAX).fill("Ada");
      await field(tab, RELAX, "Comment").fill("From the tab");
      await expect(field(tab, RELAX)).toHaveValue("Ada");
      await expect(field(page, RELAX, "Comment")).toHaveValue("From the tab");
      const file = await download(page);
      book.build(file);
      await tab.reload();
      await expect(rowOf(page, "Ada")).toHaveCount(1);
      expect(await download(page)).toBe(file);
    });

    test("belongs to one book", async ({ page, visit }, info) => {
      const [book, other] = ["book", "other"].map((name) => makeBook(info, note(""), name));
      await visit(book.page);
      await field(page, RELAX).fill("Ada");
      await visit(other.page);
      await expect(field(page, RELAX)).toHaveValue("");
      book.build(note(""), 'book.title = "Another in its place"');
      await visit(book.page);
      await expect(field(page, RELAX)).toHaveValue("");
      book.build(note(""));
      await page.reload();
      await expect(field(page, RELAX)).toHaveValue("Ada");
    });

    for (const [refusal, script] of [
      ["blocked", "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('no'); } })"],
      ["full", "Storage.prototype.setItem = () => { throw new DOMException('full'); }"],
    ]) {
      test(`is guarded on the page when storage is ${refusal}`, async ({ page, visit }, info) => {
        await page.addInitScript(script);
        await visit(makeBook(info, note("")).page);
        await field(page, RELAX).click();
        await field(page, RELAX).fill("Ada");
        await expect(message(page)).toContainText("keeps no draft");
        const asked = page.waitForEvent("dialog");
        await page.evaluate(() => void setTimeout(() => location.reload()));
        await (await asked).dismiss();
        expect(await download(page)).toBe(note('owner = "Ada"\n'));
      });
    }
  });
}
