//! CQA's remarks on a loop, from its `_text.lua` or `_text.json` file.

use serde_json::Value;

use crate::profile::Remark;

/// `expert` holds tables of the figures that the loop's CSV file has too.
const KINDS: [&str; 3] = ["gain", "potential", "hint"];

/// Those of the average path, or else of the first.
pub(crate) fn remarks(file: &Value) -> Vec<Remark> {
    let report = &file["_cqa_text_report"];
    let of_path = |path: &Value| -> Vec<Remark> {
        let items = KINDS.iter().filter_map(|kind| path[kind].as_array()).flatten();
        items.filter_map(|item| remark(item, &report["_objects"])).collect()
    };
    Some(of_path(&report["AVG"])).filter(|remarks| !remarks.is_empty()).unwrap_or_else(|| of_path(&report["paths"][0]))
}

fn remark(item: &Value, objects: &Value) -> Option<Remark> {
    let text = |key: &str| item[key].as_str().map(|text| expand(text, objects)).filter(|text| !text.is_empty());
    Some(Remark { title: text("title")?, text: text("txt")?, details: text("details"), workaround: text("workaround") })
}

/// `<<name>>` stands for an image, which is dropped, or for a list of source lines, which is spelled out.
fn expand(text: &str, objects: &Value) -> String {
    let mut parts = text.split("<<");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let Some((name, rest)) = part.split_once(">>").filter(|(name, _)| is_name(name)) else {
            plain.extend(["<<", part]);
            continue;
        };
        let mut lines: Vec<&str> =
            objects[name]["lines"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        lines.dedup();
        plain.extend((!lines.is_empty()).then(|| format!(" ({})", lines.join(", "))));
        plain.push_str(rest);
    }
    plain.trim_end().trim_start_matches('\n').to_owned()
}
