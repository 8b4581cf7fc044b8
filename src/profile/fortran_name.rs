//! Turns the symbols of Fortran's compilers into the names that the source uses.

use super::name::without_copy_marks;

const MAIN_PROGRAMS: [&str; 3] = ["MAIN__", "MAIN_", "_QQmain"];

/// `physics::diffuse` for a procedure of a module; `None` for a symbol that is not Fortran's.
/// C may end a name in an underscore too, so `is_fortran` is asked about those.
pub(super) fn in_source(symbol: &str, is_fortran: impl Fn() -> bool) -> Option<String> {
    let (symbol, copy) = symbol.split_at(without_copy_marks(symbol).len());
    let name = match symbol {
        _ if MAIN_PROGRAMS.contains(&symbol) => "main program".to_owned(),
        _ if let Some(scopes) = symbol.strip_prefix("_Q") => of_flang(scopes)?,
        _ if let Some((module, name)) = symbol.strip_prefix("__").and_then(|it| it.split_once("_MOD_")) => {
            format!("{module}::{name}")
        }
        _ => {
            let name = symbol.strip_suffix('_').filter(|name| !name.is_empty() && is_fortran())?;
            name.replacen("_mp_", "::", 1).replacen("_IP_", "::", 1)
        }
    };
    Some(name + copy)
}

/// Flang writes names in lower case, each after a capital for its kind: module, submodule, host or procedure.
fn of_flang(scopes: &str) -> Option<String> {
    let names: Vec<&str> =
        scopes.strip_prefix(['M', 'F', 'P'])?.split(['S', 'F', 'P']).filter(|it| !it.is_empty()).collect();
    (scopes.contains('P') && !names.iter().any(|it| it.contains(char::is_uppercase))).then(|| names.join("::"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compilers_symbols_give_the_sources_names() {
        for (symbol, name) in [
            ("MAIN__", "main program"),
            ("_QQmain", "main program"),
            ("__physics_MOD_diffuse", "physics::diffuse"),
            ("__physics.heat_MOD_diffuse.constprop.0", "physics.heat::diffuse.constprop.0"),
            ("physics_mp_diffuse_", "physics::diffuse"),
            ("ocean_IP_step_", "ocean::step"),
            ("_QMphysicsPdiffuse", "physics::diffuse"),
            ("_QMphysicsFdiffusePflux", "physics::diffuse::flux"),
            ("_QPdamp", "damp"),
            ("damp_.isra.0", "damp.isra.0"),
        ] {
            assert_eq!(in_source(symbol, || true).as_deref(), Some(name), "{symbol}");
        }
    }

    #[test]
    fn other_names_stay() {
        for symbol in ["main", "dgemm_", "_Quit", "_QMPI_Init", "x_MOD_2", "omp_mp_", "_", ""] {
            assert_eq!(in_source(symbol, || false), None, "{symbol}");
        }
    }
}
