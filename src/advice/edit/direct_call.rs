//! Gives a loop that calls through a pointer a second version, which calls the function that the samples show by name.

use super::rewrite::{Rewrite, indented, replaced};
use crate::advice::FixKind;
use crate::advice::syntax::{Construct, Dialect, ParsedSource, SyntaxKind, Uses, words};
use crate::text;
use crate::text::{Text, code};

const TYPEID_HEADER: &str = "#include <typeinfo>\n";

/// What takes the place of the part of a call before its arguments.
struct DirectCall<'a> {
    /// The pointer, or the object of a virtual call.
    chooser: &'a Construct,
    /// It holds only if the call would reach the same function.
    test: String,
    callee: String,
    uses_typeid: bool,
}

/// `signature` is the demangled name of a function whose body the compiler has seen before the loop.
pub(super) fn versioned<'a>(source: &'a ParsedSource, it: &'a Construct, signature: &str) -> Option<Rewrite<'a>> {
    let signature = signature.replace("(anonymous namespace)::", "");
    let name =
        signature.split('(').next().filter(|it| it.chars().all(|it| it.is_alphanumeric() || "_:".contains(it)))?;
    // A copy would have static variables and labels of its own.
    let is_copyable = !source.is_fortran() && !words(source.text_of(it)).any(|it| ["static", "goto"].contains(&it));
    let calls = is_copyable.then_some(it)?.all().filter(|it| it.form == SyntaxKind::Call);
    let direct = |called| {
        of_object(source, called, name, signature.ends_with("const")).or_else(|| of_pointer(source, called, name))
    };
    let found = Vec::from_iter(calls.filter_map(|call| Some((&call.parts[0], direct(&call.parts[0])?))));
    let (_, first) = found.first()?;
    let uses = Uses::of(source, std::slice::from_ref(it), &[]);
    (found.iter().all(|(_, it)| it.test == first.test) && uses.is_fixed(source, first.chooser)).then_some(())?;

    let title = text!("Add a version of the loop that calls {} directly", code(name));
    let mut rewrite = Rewrite::new(source, FixKind::Inline, title, Some(it));
    let (extent, indent, step) = (rewrite.extent(it)?, rewrite.indent(it), rewrite.indent_step(it));
    let version = |changes| {
        let text = replaced(&source.text, extent.clone(), changes);
        String::from_iter(text.split_inclusive('\n').map(|line| indented(source, line, &step)))
    };
    let by_name = version(found.iter().map(|(called, it)| (called.span.clone(), it.callee.clone())).collect());
    let both = format!("{indent}if ({}) {{\n{by_name}{indent}}} else {{\n{}{indent}}}\n", first.test, version(vec![]));
    rewrite.replace(extent, both);
    if first.uses_typeid && !source.text.contains(TYPEID_HEADER) {
        rewrite
            .insert(source.directives.iter().find(|it| it.words.starts_with("#include <"))?.span.start, TYPEID_HEADER);
    }
    let chooser: Text = code(source.text_of(first.chooser));
    rewrite.assumptions.push(text!("{} can be read before the loop, and no call in the loop changes it.", chooser));
    // Inlined, the function's arithmetic may be fused with the loop's.
    rewrite.changes_rounding = true;
    Some(rewrite)
}

/// `shape.area()` or `shape->area()`, where the samples show `Circle::area`.
fn of_object<'a>(source: &ParsedSource, called: &'a Construct, name: &str, is_const: bool) -> Option<DirectCall<'a>> {
    let (class, _) = name.rsplit_once("::").filter(|(_, method)| called.is(SyntaxKind::Member, method))?;
    let chooser = &called.parts[0];
    let star = if source.text[chooser.span.end..called.span.end].contains("->") { "*" } else { "" };
    let (object, constness) = (format!("{star}{}", source.text_of(chooser)), if is_const { "const " } else { "" });
    let test = format!("typeid({object}) == typeid({class})");
    let callee = format!("static_cast<{constness}{class} &>({object}).{name}");
    Some(DirectCall { chooser, test, callee, uses_typeid: true })
}

/// `f(x)`, `(*f)(x)` or `model->f(x)`, where `f` is a pointer.
fn of_pointer<'a>(source: &ParsedSource, called: &'a Construct, name: &str) -> Option<DirectCall<'a>> {
    let is_dereferenced = called.form == SyntaxKind::Group && source.text_of(called.bare()).starts_with('*');
    let chooser = if is_dereferenced { called.bare().parts.first()? } else { called };
    let declarations = |name: &str| source.declarations(name, called.span.start).next();
    let declared = declarations(source.reference(chooser)?.path.last()?)?;
    let type_name = &declared.variable()?.type_name;
    let mut with_alias = [declared].into_iter().chain(words(type_name).filter_map(declarations));
    // In C++, an object may be called too.
    let is_pointer = with_alias.any(|it| source.text_of(it).contains("(*"))
        || (source.dialect == Dialect::C && type_name != "function");
    let test = format!("{} == {name}", source.text_of(chooser));
    is_pointer.then(|| DirectCall { chooser, test, callee: name.into(), uses_typeid: false })
}
