//! Moves a sum that is kept in memory, such as `y[i]` or `*total`, to a variable that a clause can name.

use super::rewrite::Rewrite;
use crate::advice::syntax::{Accumulation, Construct, Dialect, NumberType};

/// Gives each sum a variable around the loop, and returns their names.
pub(super) fn move_to_variables(rewrite: &mut Rewrite, it: &Construct, sums: &[Accumulation]) -> Option<Vec<String>> {
    let source = rewrite.source;
    let (mut declarations, mut loads, mut stores, mut names) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for sum in sums {
        let (target, name) = (source.text_of(sum.target), rewrite.new_name(&source.variable_for(sum)?));
        if source.is_fortran() {
            let family = if source.type_of(sum.target)? == NumberType::Integer { "integer" } else { "real" };
            declarations.push(format!("{family}(kind({target})) :: {name}"));
            loads.push(format!("{name} = {target}"));
            stores.push(format!("{target} = {name}"));
        } else {
            let type_name = match source.type_of(sum.target) {
                _ if source.dialect == Dialect::Cpp => "auto".into(),
                Some(NumberType::Double) => "double".into(),
                Some(NumberType::Single) => "float".into(),
                _ => format!("__typeof__({target})"),
            };
            loads.push(format!("{type_name} {name} = {target};"));
            stores.push(format!("{target} = {name};"));
        }
        it.all()
            .filter(|it| it.is_like(sum.target) && std::ptr::eq(*it, it.bare()))
            .for_each(|it| rewrite.replace(it.span.clone(), &name));
        names.push(name);
    }
    match source.is_fortran() {
        _ if sums.is_empty() => {}
        true => rewrite.surround(
            it,
            &[vec!["block".into()], declarations, loads].concat(),
            &[stores, vec!["end block".into()]].concat(),
        )?,
        false => rewrite.surround(it, &loads, &stores)?,
    }
    Some(names)
}
