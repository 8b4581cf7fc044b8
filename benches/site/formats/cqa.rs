//! What MAQAO prints: the text report, and the output of `maqao cqa`.

use std::path::Path;

use super::code::{self, Medium};
use super::tables::lines;
use crate::measure::write;
use crate::profile::{Function, Loop, loops_of, loops_table, seconds};

pub(crate) fn text_report(path: &Path, functions: &[Function]) {
    let mut text = format!(
        "+   1.1  -  Experiment Summary   +\n  Application:\t./app\n+   1.2  -  Global Metrics   +\n  Total Time:\t{} s\n\
         +   4.1  -  Top Loops   +\n{}+   5.1  -  Loops   +\n",
        seconds(100.0),
        lines(&loops_table(functions, 1), |row| format!("   {} |", row.join(" | ")))
    );
    for (number, (_, function, code)) in (1..).zip(loops_of(functions)) {
        text += &format!("      5.1.{number}  -  Loop {} from {}\n", code.id, function.module);
        for (part, [title, remark, workaround]) in (1..).zip(code::remarks(code)) {
            text += &format!("      5.1.{number}.{part}  -  {title}\n{remark}\nWorkaround\n - {workaround}\n\n");
        }
    }
    write(path, text);
}

pub(crate) fn text(path: &Path, functions: &[Function]) {
    let underlined = |title: String, mark: &str| format!("{title}\n{}\n\n", mark.repeat(title.len()));
    let mut text = String::new();
    for (section, Function { name, file, loops, .. }) in (1..).zip(functions) {
        text += &underlined(format!("Section {section}: Function: {name}"), "=");
        for (part, code @ Loop { id, first, last, .. }) in (1..).zip(loops) {
            text += &underlined(format!("Section {section}.{part}: Binary loop #{id}"), "=");
            text += &format!("The loop is defined in /project/{file}:{first}-{last}.\n\n");
            for [title, remark, workaround] in code::remarks(code) {
                text += &format!("{}{remark}\nWorkaround(s):\n - {workaround}\n\n", underlined(title, "-"));
            }
        }
    }
    write(path, text);
}

pub(crate) fn csv(path: &Path, functions: &[Function]) {
    let mut text = String::new();
    for (_, Function { name, file, .. }, code @ Loop { id, first, last, .. }) in loops_of(functions) {
        let (titles, figures): (Vec<_>, Vec<_>) = code::figures(code, Medium::File).into_iter().unzip();
        if text.is_empty() {
            text = format!("Function name;Source file;Source lines;ID;Path ID;{};\n", titles.join(";"));
        }
        text += &format!("{name};/project/{file};{first}-{last};{id};1;{};\n", figures.join(";"));
    }
    write(path, text);
}
