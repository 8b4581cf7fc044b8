//! An experiment directory.

use std::path::Path;

use serde_json::json;

use super::code::{self, Medium};
use super::pages;
use crate::measure::write;
use crate::profile::{Function, Loop, loops_of};

pub(crate) fn directory(root: &Path, functions: &[Function]) {
    profile(root, functions, 16);
    listings(root, functions);
    analyses(root, functions);
    pages::folder(&root.join("RESULTS/app_one_html"), functions);
}

/// The profiler's table of loops, and one like it for each of so many threads.
pub(crate) fn profile(root: &Path, functions: &[Function], threads: usize) {
    let mut table = String::from("loop_id;module;function_name;function_id;source_info;level;exc_time_p;exc_time_s;\n");
    for (number, Function { name, module, file, .. }, Loop { id, first, last, level, cells, .. }) in loops_of(functions)
    {
        table += &format!("{id};{module};{name};{number};{file}:{first}-{last};{level};{};{};\n", cells[0], cells[4]);
    }
    for ending in (0..threads).map(|thread| format!("_node_900_{thread}")).chain([String::new()]) {
        write(&root.join(format!("shared/lprof_npsu_run_0/lprof_loops{ending}.csv")), &table);
    }
}

pub(crate) fn listings(root: &Path, functions: &[Function]) {
    for (_, function @ Function { module, file, .. }, code @ Loop { id, first, .. }) in loops_of(functions) {
        let source: String = code::source(function, code).map(|line| line + "\n").collect();
        write(&root.join(format!("static_data/sources/src_{module}_{id}.txt")), source);
        let assembly: String =
            code::assembly().map(|(address, text)| format!("{address};/project/{file}:{first};{text};\n")).collect();
        let path = root.join(format!("static_data/asm/{module}_{id}.csv"));
        write(&path, format!("address;source_location;insn;indent\n{assembly}"));
    }
}

fn analyses(root: &Path, functions: &[Function]) {
    for (_, Function { module, .. }, code) in loops_of(functions) {
        let path = |ending: &str| root.join(format!("static_data/cqa/{module}_{}_{ending}", code.id));
        let (titles, figures): (Vec<_>, Vec<_>) = code::figures(code, Medium::File).into_iter().unzip();
        write(&path("cqa.csv"), format!("path ID;{};\n1;{};\n", titles.join(";"), figures.join(";")));

        let remark =
            |[title, text, workaround]: [String; 3]| json!({ "title": title, "txt": text, "workaround": workaround });
        let expert: Vec<_> =
            titles.chunks(30).map(|part| json!({ "title": "Units", "txt": part.join("\n") })).collect();
        let remarks =
            json!({ "gain": code::remarks(code).into_iter().map(remark).collect::<Vec<_>>(), "expert": expert });
        write(
            &path("text.json"),
            format!("{:#}", json!({ "_cqa_text_report": { "AVG": remarks, "paths": [remarks] } })),
        );
    }
}
