//! CQA's remarks as plain text, in the text report and in the output of `maqao cqa`.

use super::cqa_figures;
use crate::profile::{Loop, Remark};
use crate::read::maqao::builder::Fill;

/// The remarks on one loop, as its lines come.
#[derive(Default)]
pub(crate) struct Prose {
    /// Each path's remarks, and whether it is the average path.
    paths: Vec<(Vec<Remark>, bool)>,
}

impl Prose {
    pub(crate) fn start_path(&mut self, title: &str) {
        self.paths.push((Vec::new(), title.to_ascii_lowercase().contains("average")));
    }

    pub(crate) fn start_remark(&mut self, title: &str) {
        if self.paths.is_empty() {
            self.start_path("");
        }
        if let Some((remarks, _)) = self.paths.last_mut() {
            remarks.push(Remark { title: title.trim().to_owned(), ..Remark::default() });
        }
    }

    pub(crate) fn add_line(&mut self, line: &str) {
        let Some(remark) = self.paths.last_mut().and_then(|(remarks, _)| remarks.last_mut()) else { return };
        match line.trim() {
            "" | "No data for this section" => {}
            "Details" => remark.details = Some(String::new()),
            "Workaround" | "Workaround(s):" => remark.workaround = Some(String::new()),
            _ => {
                let text = remark.workaround.as_mut().or(remark.details.as_mut()).unwrap_or(&mut remark.text);
                text.extend([if text.is_empty() { "" } else { "\n" }, line.trim_end()]);
            }
        }
    }

    pub(crate) fn add_to(mut self, code: &mut Loop) {
        if self.paths.iter().any(|&(_, is_average)| is_average) {
            self.paths.retain(|&(_, is_average)| is_average);
        }
        let paths: Vec<&[Remark]> = self.paths.iter().map(|(remarks, _)| remarks.as_slice()).collect();
        code.analysis.fill(cqa_figures::analysis(&paths));
        let mut remarks = self.paths.into_iter().next().map(|(remarks, _)| remarks).unwrap_or_default();
        // At the expert level CQA lists the loop's instructions, which a public site must not hold.
        remarks.retain(|remark| !matches!(remark.title.as_str(), "ASM code" | "Assembly code"));
        code.listing.remarks.fill(remarks);
    }
}
