//! Works through a transpose in squares that fit the cache.

use super::nest::MisorderedNest;
use super::rewrite::{Rewrite, indented};
use crate::advice::FixKind;
use crate::advice::fix::TILE_SIDES;
use crate::advice::syntax::Construct;
use crate::text;
use crate::text::code;

pub(super) fn tilings<'a>(nests: &[MisorderedNest<'a>]) -> Vec<Rewrite<'a>> {
    let is_transpose = |it: &&MisorderedNest| it.loops.len() == 2 && it.is_perfect() && it.crossings(it.outer()) > 0;
    let nest = nests.iter().find(is_transpose);
    nest.map(|nest| TILE_SIDES.iter().filter_map(|&side| tile(nest, side)).collect()).unwrap_or_default()
}

fn tile<'a>(nest: &MisorderedNest<'a>, side: u32) -> Option<Rewrite<'a>> {
    let (source, outer, inner) = (nest.source, nest.outer(), nest.inner());
    let title =
        text!("Run the loops over {} and {} in tiles of {} by {}", code(&outer.word), code(&inner.word), side, side);
    let mut rewrite = Rewrite::new(source, FixKind::Tile, title, Some(outer));
    nest.check_swap(&mut rewrite)?;
    // Within a tile, the writes run along their rows.
    let order = if nest.crossings(outer) < nest.crossings(inner) { [inner, outer] } else { [outer, inner] };
    let [(first_tiles, first, first_index), (second_tiles, second, second_index)] =
        [headers(&mut rewrite, order[0], side)?, headers(&mut rewrite, order[1], side)?];
    let (indent, step, lines) = (rewrite.indent(outer), rewrite.indent_step(outer), source.whole_lines(&outer.span));
    rewrite.extent(outer)?;
    if source.is_fortran() {
        rewrite.insert(lines.end, format!("{indent}{step}end do\n{indent}end do\n"));
        rewrite.surround(
            outer,
            &["block".into(), format!("integer :: {first_index}, {second_index}")],
            &["end block".into()],
        )?;
    }
    rewrite.insert(lines.start, format!("{indent}{first_tiles}\n{indent}{step}{second_tiles}\n"));
    let mut start = lines.start;
    for line in source.text[lines].split_inclusive('\n') {
        let deeper = indented(source, line, &step.repeat(2));
        rewrite.insert(start, &deeper[..deeper.len() - line.len()]);
        start += line.len();
    }
    rewrite.replace(outer.header()?.span.clone(), first);
    rewrite.replace(inner.header()?.span.clone(), second);
    Some(rewrite)
}

/// The loop over the tiles, the header of the loop within one, and the index of the tiles.
fn headers(rewrite: &mut Rewrite, it: &Construct, side: u32) -> Option<(String, String, String)> {
    let (source, header, index) = (rewrite.source, it.header()?, &it.word);
    (source.value_of(&it.parts[2]) == Some(1.0) && header.comparison.starts_with('<')).then_some(())?;
    let (first, limit) = (source.text_of(&it.parts[0]), source.text_of(&it.parts[1]));
    let tile = rewrite.new_name(&format!("{index}_tile"));
    let end = format!("{tile} + {}", side - u32::from(header.comparison == "<="));
    if source.is_fortran() {
        return Some((
            format!("do {tile} = {first}, {limit}, {side}"),
            format!("{index} = {tile}, min({end}, {limit})"),
            tile,
        ));
    }
    let declared = source.declarations(index, it.span.start).next().and_then(Construct::variable);
    let type_name = header.index_type.as_deref().or(declared.map(|it| it.type_name.as_str()));
    let type_name = type_name.filter(|it| !it.contains("static") && !it.contains("extern")).unwrap_or("long");
    let (own_type, test) =
        (header.index_type.as_ref().map_or(String::new(), |it| format!("{it} ")), &header.comparison);
    Some((
        format!("for ({type_name} {tile} = {first}; {tile} {test} {limit}; {tile} += {side})"),
        format!("for ({own_type}{index} = {tile}; {index} {test} ({end} < {limit} ? {end} : {limit}); {index}++)"),
        tile,
    ))
}
