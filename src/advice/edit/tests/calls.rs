use super::*;
use crate::advice::FixKind::Inline;

fn edited(file: &str, parameter: &str, body: &str, callee: &str) -> String {
    let looped = format!("for (int i = 0; i < n; i++) {{ // HOT, calls {callee}\n{body}\n}}");
    let text = format!("#include <vector>\ntypedef double (*Law)(double);\nvoid f({parameter}) {{\n{looped}\n}}\n");
    edits(file, &text, Inline).first().map_or(String::new(), |it| it.apply(&text).unwrap())
}

#[test]
fn a_pointer_that_the_loop_leaves_alone_is_tested_before_it() {
    for (file, parameter, called, test) in [
        ("f.c", "double (*law)(double)", "(*law)", "law"),
        ("f.c", "LawFromHeader law", "law", "law"),
        ("f.cpp", "Law laws[]", "laws[k]", "laws[k]"),
    ] {
        let text = edited(file, parameter, &format!("x[i] = {called}(sqrt(x[i]));"), "hooke");
        let (direct, other) = text.split_once("} else {").expect(parameter);
        assert!(direct.contains(&format!("if ({test} == hooke) {{")) && direct.contains("= hooke(sqrt(x[i]));"));
        assert!(other.contains(&format!("= {called}(sqrt(x[i]));")));
    }
    for (parameter, body, callee) in [
        ("Law laws[]", "x[i] = laws[i](x[i]);", "hooke"),
        ("Law law", "x[i] = law(x[i]); law = next;", "hooke"),
        ("Law law, Law other", "x[i] = law(other(x[i]));", "hooke"),
        ("Law law", "static int seen; x[i] = law(seen++);", "hooke"),
        ("Law law", "x[i] = law(x[i]);", "main::{lambda(double)#1}::_FUN(double)"),
        ("std::function<double(double)> law", "x[i] = law(x[i]);", "hooke(double)"),
    ] {
        assert_eq!(edited("f.cpp", parameter, body, callee), "", "{body}");
    }
}

#[test]
fn a_virtual_call_is_made_by_name_only_for_that_very_class() {
    let text = edited("f.cpp", "Shape *shape", "x[i] = shape->area(i);", "Circle::area(int) const");
    assert!(text.starts_with("#include <typeinfo>\n") && text.contains("if (typeid(*shape) == typeid(Circle)) {"));
    assert!(text.contains("x[i] = static_cast<const Circle &>(*shape).Circle::area(i);"));
    assert_eq!(edited("f.cpp", "Shape **all", "x[i] = all[i]->area(i);", "Circle::area(int) const"), "");
}
