use super::*;
use crate::advice::FixKind::{PrivateCopies, ReuseMemory};

#[test]
fn buffers_of_one_size_are_allocated_before_the_loop() {
    let edited = |body: &str| c(&looped(&body.replace("; ", ";\n")), ReuseMemory);
    let (allocation, release) = ("double *w = malloc(m * sizeof *w);", "free(w);");
    let text = in_c(&looped(&format!("{allocation}\nfill(w, i);\n{release}")));
    let moved = in_c(&format!("{allocation}\n{}\n{release}", looped("fill(w, i);")));
    assert_eq!(edits("f.c", &text, ReuseMemory)[0].apply(&text), Some(moved));
    for body in [
        "double *w = malloc(i * sizeof *w); fill(w); free(w);",
        "int size = map[i]; double *w = malloc(size); fill(w); free(w);",
        "double *w = calloc(m, sizeof *w); fill(w); free(w);",
        "double *w = malloc(m); keep(w);",
        "double *w = malloc(m); if (x[i]) {free(w);continue;} fill(w); free(w);",
        "w = malloc(m); if (fill(w)) break; free(w);",
        "double *w = malloc(m); w = grown(w); free(w);",
        "double *h = malloc(m); fill(h); free(h);",
    ] {
        assert_eq!(edited(body), "", "{body}");
    }
    let uncounted = |header| c(&format!("{header} {{ // HOT\n{allocation}\nfill(w);\n{release}\n}}"), ReuseMemory);
    for (header, moves) in [("while (s < h)", true), ("while (--m)", false), ("for (int m = 1; m < n; m *= 2)", false)]
    {
        assert_eq!(!uncounted(header).is_empty(), moves, "{header}");
    }
    let shared = format!("#pragma omp parallel for\n{}", looped("double *w = malloc(m);\nfill(w);\nfree(w);"));
    assert_eq!(c(&shared, ReuseMemory), "");
}

#[test]
fn fortrans_arrays_move_unless_the_statement_sets_them() {
    let moves = |allocation| {
        let statements = format!("do i = 1, n ! HOT\n{allocation}\nu = x(i)\ny(i) = sum(u)\nDEALLOCATE(v, u)\nend do");
        !edits("f.f90", &in_fortran(&statements), ReuseMemory).is_empty()
    };
    assert!(moves("allocate(u(0:m), v(size(y, 1)))"));
    for allocation in
        ["allocate(u(I), v(m))", "allocate(u(nint(y(1))), v(m))", "allocate(u(m), v(m), source=0d0)", "allocate(u(m))"]
    {
        assert!(!moves(allocation), "{allocation}");
    }
}

#[test]
fn a_vector_is_declared_before_the_loop_and_filled_inside() {
    let edited = |declaration| {
        let before = "using Field = std::vector<double>;\ntypedef vector<int> List, *Handle;\nRow row;\nList list;";
        added("f.cpp", &in_c(&format!("{before}\n{}", looped(&format!("{declaration}\nuse(u);")))), ReuseMemory)
    };
    assert_eq!(edited("std::vector<double> u(m);"), "std::vector<double> u;\nu.assign(m, {});");
    assert_eq!(edited("std::vector<int> u, v(i + 1, 2);"), "std::vector<int> u, v;\nu.clear(); v.assign(i + 1, 2);");
    assert_eq!([edited("Field u(m);"), edited("List u;")], ["Field u;\nu.assign(m, {});", "List u;\nu.clear();"]);
    for declaration in [
        "Handle u;",
        "Row u;",
        "List u(list);",
        "vector<int> u(row);",
        "vector<int> u{1, 2};",
        "const vector<int> u(m);",
        "vector<int> k(m);",
    ] {
        assert_eq!(edited(declaration), "", "{declaration}");
    }
}

#[test]
fn a_pointer_gets_a_reduction_where_the_file_shows_its_length() {
    let edited = |callers: &str| {
        let count = "#pragma omp parallel for\nfor (int i = 0; i < n; i++) // HOT\n#pragma omp atomic\nhits[bin[i]]++;";
        let text = format!(
            "void count(int n, int *bin, long *hits, int bins) {{\n{count}\n}}\nvoid g(int m) {{\n{callers}\n}}"
        );
        added("f.c", &text, PrivateCopies)
    };
    assert_eq!(edited("long all[BINS];\ncount(9, b, all, 0);"), "#pragma omp parallel for reduction(+:hits[:BINS])");
    assert!(edited("long *all = calloc(m, sizeof *all);\ncount(9, b, all, m);").ends_with("hits[:bins])"));
    for callers in [
        "",
        "long all[m];\ncount(9, b, all, 0);",
        "long one[4], other[8];\ncount(9, b, one, 0);\ncount(9, b, other, 0);",
        "long *all = calloc(m, sizeof *all);\nall++;\ncount(9, b, all, m);",
    ] {
        assert_eq!(edited(callers), "", "{callers}");
    }
}
