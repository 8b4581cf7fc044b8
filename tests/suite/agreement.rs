//! A site agrees with itself: links keep their run, and a plan, a listing and a page say the same of a loop.

use std::collections::HashMap;
use std::path::Path;

use loopbook::advice::RULES;
use scraper::{ElementRef, Html, Selector};
use serde_json::json;

use crate::sandbox::{Sandbox, loops_table, project_file, sandbox};

/// What is said of a loop or a function.
#[derive(Debug, PartialEq)]
struct Claim {
    verdict: String,
    /// Without its unit.
    gain: String,
    /// An address with its anchor.
    item: String,
}

struct Site(Sandbox);

fn all<'a>(within: ElementRef<'a>, selector: &str) -> Vec<ElementRef<'a>> {
    within.select(&Selector::parse(selector).unwrap()).collect()
}

/// The text of the first match; empty without one.
fn text(within: ElementRef<'_>, selector: &str) -> String {
    all(within, selector).first().map(|found| found.text().collect()).unwrap_or_default()
}

/// The address of the first match, from the site's root; empty without one.
fn address(within: ElementRef<'_>, selector: &str) -> String {
    all(within, selector).first().map(|&link| target(link)).unwrap_or_default()
}

fn target(link: ElementRef<'_>) -> String {
    link.attr("href").unwrap().trim_start_matches("../").to_owned()
}

fn gain(within: ElementRef<'_>, selector: &str) -> String {
    text(within, selector).trim_end_matches('s').trim_end().to_owned()
}

impl Site {
    fn of(input: &Path) -> Self {
        let folder = sandbox();
        folder.succeeds(&["build", input.to_str().unwrap(), "--no-kernels", "-d", "site"]);
        Self(folder)
    }

    fn page(&self, address: &str) -> Html {
        Html::parse_document(&self.0.read(&format!("site/{address}")))
    }

    /// One for each card of a loop's or a function's page.
    fn claims_on(&self, page: &str) -> Vec<Claim> {
        let page = self.page(page);
        let claim = |card| {
            let rule = text(card, "dl.notes dd:last-child a");
            let items = [address(card, "a.tag"), address(page.root_element(), ".verdict a.tag")];
            Claim {
                verdict: RULES.iter().find(|it| it.id == rule).unwrap().title.to_owned(),
                gain: gain(card, "summary .worth"),
                item: items.into_iter().find(|item| !item.is_empty()).unwrap_or_default(),
            }
        };
        all(page.root_element(), "details.card").into_iter().map(claim).collect()
    }

    /// The rows of a listing and of its further pages, by the page that each links to.
    fn rows_of(&self, listing: &str) -> HashMap<String, Claim> {
        let first = self.page(listing);
        let further = all(first.root_element(), "[aria-label=Page] a:not([aria-current])").into_iter().map(target);
        let mut rows = HashMap::new();
        for page in further.map(|page| self.page(&page)).chain([first.clone()]) {
            rows.extend(all(page.root_element(), "tbody tr").into_iter().map(|row| {
                let (verdict, item) = (text(row, ":is(.estimated, .measured) + td"), address(row, "td:last-child a"));
                (address(row, "a"), Claim { verdict, gain: gain(row, ".estimated, .measured"), item })
            }));
        }
        rows
    }

    /// Checks what the plan at this address names, and returns how much that is.
    fn check_plan(&self, plan: &str) -> usize {
        let page = self.page(plan);
        let listings = all(page.root_element(), ".sidebar a[href*='/loops/'], .sidebar a[href*='/functions/']");
        let listings: Vec<_> = listings.into_iter().map(|link| self.rows_of(&target(link))).collect();
        let mut count = 0;
        for item in all(page.root_element(), ".plan > li") {
            for member in all(item, ".members li:has(small.meta)") {
                let (link, item) = (address(member, "a"), format!("{plan}#{}", item.attr("id").unwrap()));
                let claim =
                    Claim { verdict: text(member, "small.meta"), gain: gain(member, ".estimated, .measured"), item };
                let claims = self.claims_on(&link);
                assert!(claims.contains(&claim), "{plan} says {claim:?}, and {link} says {claims:?}");
                let rows: Vec<_> = listings.iter().filter_map(|rows| rows.get(&link)).collect();
                assert!(!rows.is_empty() && rows.iter().all(|&row| *row == claims[0]), "{link}: {rows:?}, {claims:?}");
                count += 1;
            }
        }
        count
    }

    /// Follows every link from a plan to its report's pages, save those that choose another run or speak of one.
    fn check_links(&self, plan: &str) {
        let folder = &plan[..=plan.find('/').unwrap()];
        let mut pages = vec![plan.to_owned()];
        for next in 0.. {
            let Some(page) = pages.get(next).map(|page| self.page(page)) else { break };
            let own_plan = address(page.root_element(), ".crumbs a:nth-of-type(2)");
            assert!(next == 0 || own_plan == plan, "{} is reached from {plan}", pages[next]);
            let mut leaving = all(page.root_element(), "[aria-label=Run] a, #runs + div a");
            // The first run's plan tells how the others differ from it.
            if next == 0 && plan.ends_with("/index.html") {
                leaving.extend(all(page.root_element(), ".verdict a, .notice a"));
            }
            let links = all(page.root_element(), "a[href]").into_iter().filter(|link| !leaving.contains(link));
            for link in links.map(|link| target(link).split('#').next().unwrap().to_owned()) {
                if link.starts_with(folder) && !pages.contains(&link) {
                    pages.push(link);
                }
            }
        }
    }

    /// Checks every run of every report, and returns how much their plans name.
    fn check(&self) -> usize {
        let mut count = 0;
        for report in all(self.page("index.html").root_element(), "main .card").into_iter().map(|it| address(it, "a")) {
            let runs: Vec<_> =
                all(self.page(&report).root_element(), "[aria-label=Run] a").into_iter().map(target).collect();
            runs.iter().for_each(|plan| self.check_links(plan));
            count +=
                if runs.is_empty() { vec![report] } else { runs }.iter().map(|it| self.check_plan(it)).sum::<usize>();
        }
        count
    }
}

/// Checks each file or folder in `folder` that is a report, and returns how much their plans name.
fn check_samples(folder: &Path) -> usize {
    let samples = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let reports = samples.filter(|path| sandbox().run(&["export", path.to_str().unwrap()]).stdout.contains("\"runs\""));
    reports.map(|report| Site::of(&report).check()).sum()
}

#[test]
fn the_example_book() {
    assert!(Site::of(&project_file(".")).check() > 40);
}

#[test]
fn the_fixtures() {
    assert!(check_samples(&project_file("tests/fixtures/inputs")) > 0);
}

#[test]
#[ignore = "needs LOOPBOOK_SAMPLES, a folder of reports"]
fn every_sample() {
    assert!(check_samples(Path::new(&std::env::var_os("LOOPBOOK_SAMPLES").expect("LOOPBOOK_SAMPLES is set"))) > 0);
}

/// Two runs of a loop in two binary versions, and of a loop that only the second run has.
fn two_runs() -> Sandbox {
    let book = sandbox();
    let table = "Loop id\tSource Location\tSource Function\tCoverage small (%)\tCoverage large (%)\t\
        Time w.r.t. Wall Time small (s)\tTime w.r.t. Wall Time large (s)\tVectorization Ratio (%)\t\
        Speedup If Fully Vectorized\n\
        1\tm - a.c:10-12\tf\t60\t50\t60\t5\t0\t4\n\
        2\tm - a.c:10-12\tf\t40\t30\t40\t3\t0\t4\n\
        3\tm - b.c:20-22\tg\t\t20\t\t2\t0\t4\n";
    book.write("book.toml", "").write("content/t.tsv", table);
    book
}

#[test]
fn a_later_run_has_pages_with_its_own_figures() {
    let book = two_runs();
    let site = Site::of(&book.path("."));
    assert_eq!(site.check(), 5);
    let export = book.export(".");
    let page = |run: usize| export["reports"][0]["runs"][run]["loops"][0]["page"].as_str().unwrap();
    assert_eq!(page(1), page(0).replace(".html", ".run-2.html"));
    for (run, lasts) in [(0, "It lasts 60.0 s"), (1, "It lasts 5.00 s")] {
        assert!(text(site.page(page(run)).root_element(), ".verdict").contains(lasts));
        assert!(book.succeeds(&["export", "--format", "csv"]).contains(page(run)));
    }
    assert!(site.0.read("site/compare/t.html").contains(page(1)));

    book.write("book.toml", "[output.html]\nsite-url = 'https://example.org/'");
    for format in ["markdown", "html"] {
        assert!(book.succeeds(&["advise", "--all-runs", "--format", format]).contains(".run-2.html"));
    }
}

#[test]
fn a_chapter_adds_up_binary_versions_and_links_into_its_run() {
    let book = two_runs();
    let chapter = "# Notes\n\n{{#elapsed of loop a.c:10}}, {{#coverage of loop a.c:10}}, {{#elapsed of loop 2}}, \
        {{#elapsed of loop a.c:10 in t/large}}, {{#loop a.c:10 in t/large}}\n\n\
        {{#gain of loop a.c:10}}\n\n{{#gain}}\n\n{{#loops in t/large}}";
    let page = Site::of(&book.write("content/notes.md", chapter).path(".")).page("chapters/notes.html");
    let page = page.root_element();
    assert_eq!(text(page, "main p"), "100 s, 100 %, 40.0 s, 8.00 s, loop 1");
    assert_eq!(text(page, "main p:nth-of-type(2)"), text(page, "main p:nth-of-type(3)"));
    assert!(address(page, "main p a").ends_with(".run-2.html") && address(page, "tbody a").ends_with(".run-2.html"));
}

#[test]
fn a_scaling_page_tells_a_run_that_stalls_from_a_loop_that_scales() {
    let book = sandbox();
    let runs = [(1, 100.0), (8, 14.0), (14, 14.0), (15, 13.8), (16, 8.0)].map(|(threads, wall_s)| {
        let loop_s = 0.4 + 60.0 / f64::from(threads);
        let row = format!("1\tm - a.c:10-12\tf\t{}\t{loop_s}\t0", 100.0 * loop_s / wall_s);
        let mut run = book.write("run.tsv", loops_table([row])).export("run.tsv")["reports"][0]["runs"][0].take();
        (run["threads"], run["name"]) = (json!(threads), json!(format!("t{threads}")));
        run
    });
    let results = json!({ "format": 1, "reports": [{ "name": "study", "kind": "multi-run", "runs": runs }] });
    let page = Site::of(&book.write("study.json", results.to_string()).path("study.json")).page("compare/study.html");
    let page = page.root_element();
    assert!(text(page, ".verdict").contains("The run stalls from 8 to 15 threads (14.0 s, then 13.8 s)."));
    assert_eq!(text(page, "[aria-label='What stops scaling'] td.note"), "scales at 91 %");
    assert!(address(page, "[aria-label='What stops scaling'] tbody a").ends_with(".run-5.html"));
}
