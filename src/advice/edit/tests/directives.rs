use super::*;
use crate::advice::FixKind::{NoAlias, Parallelize, PrivateCopies, Schedule, SimdReduction, Vectorize};

#[test]
fn simd_names_each_reduction_with_its_operator() {
    for (body, clauses) in [
        ("s += x[i];", "reduction(+:s)"),
        ("s = x[i] + s - y[i];", "reduction(+:s)"),
        ("s *= x[i]; t -= y[i];", "reduction(*:s) reduction(+:t)"),
        ("t = fabs(x[i]); if (t > s) s = t;", "private(t) reduction(max:s)"),
        ("s = fmin(s, x[i]);", "reduction(min:s)"),
        ("s = s < x[i] ? x[i] : s;", "reduction(max:s)"),
        ("if (x[i] > 0) k++;", "reduction(+:k)"),
    ] {
        assert_eq!(c(&looped(body), Vectorize), format!("#pragma omp simd {clauses}"), "{body}");
    }
    assert_eq!(fortran("do i = 1, n ! HOT\nS = max(s, x(i))\nend do", SimdReduction), "!$omp simd reduction(max:s)");
    let each =
        "double f(const std::vector<double> &v) {\ndouble s = 0;\nfor (double x : v) // HOT\ns += x * x;\nreturn s;\n}";
    let source = ParsedSource::new("f.cpp", 1, each.lines()).unwrap();
    let clang = Toolchain { compiler: Some(Compiler::Clang), language: Some(Language::Cpp), ..Toolchain::default() };
    let hot = source.root.all().find(|it| it.is_loop()).unwrap();
    let edit = rewrites(&source, hot, SimdReduction, clang, None, None).remove(0).finish("f.cpp").unwrap();
    assert_eq!(edit.title.to_string(), "Add #pragma omp simd reduction(+:s)");
    assert_eq!(edit.flags, ["-fopenmp-simd"]);
    assert_eq!(added("f.cpp", each, SimdReduction), "", "GCC would refuse it");
}

#[test]
fn a_sum_in_memory_moves_to_a_variable() {
    assert_eq!(
        c(&looped("y[k] += a[k][i];"), SimdReduction),
        "double y_total = y[k];\n#pragma omp simd reduction(+:y_total)\ny_total += a[k][i];\ny[k] = y_total;"
    );
}

#[test]
fn no_directive_is_added_against_a_dependence() {
    for body in [
        "x[i] = x[i - 1] + y[i];",
        "x[i] = x[i + k];",
        "x[map[i]] += y[i];",
        "s += x[i]; y[i] = s;",
        "s = x[i] - s;",
        "k += x[i];",
        "s = (s + x[i]) * 2;",
        "s += x[i]; s *= y[i];",
        "if (x[i] > s) { s = x[i]; k = i; }",
        "if (x[i] > 0) t = x[i]; y[i] = t;",
        "y[k] += y[i];",
        "x[0] = y[i];",
        "if (x[i] < 0) break;",
        "s += drand48();",
        "s += next(&k);",
        "*x++ = y[i];",
    ] {
        for kind in [Vectorize, NoAlias, Parallelize] {
            assert_eq!(c(&looped(body), kind), "", "{body}");
        }
    }
    assert_eq!(c(&format!("x = y + k;\n{}", looped("x[i + 1] = y[i];")), Vectorize), "");
    assert_ne!(c(&format!("x = y + 1;\n{}", looped("x[i] = y[i + 1];")), Vectorize), "");
    for body in ["call g(x(i))", "print *, x(i)", "x(i) = x(i - 1)", "y = x(i)", "if (x(i) > 0) exit", "x(i) = rand(0)"]
    {
        assert_eq!(fortran(&format!("do i = 1, n ! HOT\n{body}\nend do"), Parallelize), "", "{body}");
    }
}

#[test]
fn overlap_is_ruled_out_in_the_compilers_spelling() {
    let text = in_c(&looped("x[i] = y[i - 1] + y[i + 1];"));
    assert_eq!(added("f.c", &text, NoAlias), "#pragma GCC ivdep");
    assert_eq!(edits("f.c", &text, NoAlias)[0].assumes.to_string(), "x overlaps nothing else that the loop uses.");
}

#[test]
fn threads_share_the_outermost_independent_loop() {
    let nest = "for (k = 0; k < 9; k++)\nfor (i = 0; i < n; i++)\nfor (j = 0; j < m; j++) { // HOT\nt = a[i][j];\na[i][j] = t * t;\ns += t;\n}";
    let edit = &edits("f.c", &in_c(nest), Parallelize)[0];
    assert_eq!(c(nest, Parallelize), "#pragma omp parallel for private(j, t) reduction(+:s)");
    assert_eq!((edit.hunks[0].first, edit.is_threaded, edit.changes_rounding), (5, true, true));
    assert_eq!(edit.flags, ["-fopenmp"]);
    assert_eq!(
        c(&format!("{}\n*y = t;", looped("t = x[i]; x[i] = t * t;")), Parallelize),
        "#pragma omp parallel for lastprivate(t)"
    );
    assert_eq!(c(&format!("{}\n*y = t;", looped("if (x[i] > 0) t = x[i];")), Parallelize), "");
    assert_eq!(c(&format!("#pragma omp parallel\n{{\n{}\n}}", looped("x[i] = 0;")), Parallelize), "");
    assert_eq!(fortran("!$omp parallel\ndo i = 1, n ! HOT\nx(i) = 0\nend do\n!$omp end parallel", Parallelize), "");
}

#[test]
fn each_thread_gets_a_copy_of_an_array_that_an_iteration_fills_first() {
    let nest = |first: &str, last: &str| {
        let body = format!("do i = 2, n\n{first}\nend do\ndo i = 2, n\na(i, j) = w(i) + w(i - 1)\nend do\n{last}");
        fortran(&format!("real(8) :: w(n)\nw(1) = 0\ndo j = 1, m ! HOT\n{body}\nend do"), Parallelize)
    };
    assert_eq!(nest("w(i) = b(i, j)", ""), "!$omp parallel do private(i) firstprivate(w)");
    for (first, last) in [
        ("w(i) = w(i) + b(i, j)", ""),
        ("if (b(i, j) > 0) w(i) = 1", ""),
        ("w(i) = b(i, j)\nb(i, j) = w(i + 1)", ""),
        ("w(i) = b(i, j)", "w(1) = a(n, j)"),
        ("w(i) = b(i, j)", "end do\ndo j = 1, m\ny(j) = w(2)"),
    ] {
        assert_eq!(nest(first, last), "", "{first} {last}");
    }
}

#[test]
fn a_schedule_is_replaced_or_added() {
    let shared = |directive| format!("{directive}\n{}", looped("x[i] = 0;"));
    let old = "#pragma omp parallel for schedule(static) if (n > 9)";
    assert_eq!(c(&shared(old), Schedule), "#pragma omp parallel for schedule(dynamic, 16) if (n > 9)");
    assert_eq!(
        c(&shared("#pragma omp parallel for \\\n private(t) // rows"), Schedule),
        "private(t) schedule(dynamic, 16) // rows"
    );
    assert_eq!(edits("f.c", &in_c(&shared("#pragma omp parallel for schedule(guided)")), Schedule).len(), 3);
    assert_eq!(c(&shared("#pragma omp for nowait"), Schedule), "");
    assert_eq!(c(&shared(""), Schedule), "");
}

#[test]
fn a_guarded_sum_becomes_a_reduction() {
    let shared = |body: &str| format!("double count[8];\n#pragma omp parallel for shared(s, x)\n{}", looped(body));
    for (body, clauses) in [
        ("#pragma omp atomic\ns += x[i];", "shared(x) reduction(+:s)"),
        ("if (x[i] > 0)\n#pragma omp atomic update\ns++;", "shared(x) reduction(+:s)"),
        (
            "#pragma omp critical\n{\ns += x[i];\nif (x[i] < t) t = x[i];\n}",
            "shared(x) reduction(+:s) reduction(min:t)",
        ),
        ("#pragma omp atomic\ncount[map[i]] += x[i];", "shared(s, x) reduction(+:count[:8])"),
    ] {
        assert_eq!(c(&shared(body), PrivateCopies), format!("#pragma omp parallel for {clauses}"), "{body}");
    }
    for body in [
        "#pragma omp atomic capture\nt = s++;",
        "#pragma omp atomic\ns += x[i];\ny[i] = s;",
        "#pragma omp critical\n{\ns += x[i];\nk = i;\n}",
        "#pragma omp atomic\ny[map[i]] += x[i];",
    ] {
        assert_eq!(c(&shared(body), PrivateCopies), "", "{body}");
    }
}

#[test]
fn pointers_become_restrict_unless_a_call_passes_one_twice() {
    let restricted = |file, call: &str| {
        let text = format!("void g(int n, double a[5][5], const double *b) {{}}\nvoid f() {{ {call}; }}");
        let source = ParsedSource::new(file, 1, text.lines()).unwrap();
        let edit = super::super::restrict::restricted(&source, source.functions("g")[0])?.finish(file)?;
        Some(edit.hunks[0].new[0].clone())
    };
    assert_eq!(
        restricted("f.c", "g(1, p, q)").unwrap(),
        "void g(int n, double a[restrict 5][5], const double *restrict b) {}"
    );
    assert!(
        restricted("f.cpp", "g(1, p, q)")
            .unwrap()
            .contains("double (*__restrict__ a)[5], const double *__restrict__ b")
    );
    assert_eq!([restricted("f.c", "g(1, p, p)"), restricted("f.c", "g(1, p + 1, p)")], [None, None]);
}

#[test]
fn an_iterator_from_begin_to_end_counts_as_an_index() {
    let directive = |header: &str, body: &str| {
        let text = format!("void f(std::vector<P> &v, double s) {{\nfor ({header}) {{ // HOT\n{body}\n}}\n}}");
        added("f.cpp", &text, Parallelize)
    };
    let whole = "auto p = v.begin(); p != v.end(); ++p";
    assert_eq!(directive(whole, "s += *p * *p;"), "#pragma omp parallel for reduction(+:s)");
    assert_eq!(directive(whole, "p->x += s * p->u;"), "#pragma omp parallel for");
    for body in ["*p = p[-1];", "*p = *(p - 1);", "*p += v[0];", "*p = 0; ++p;", "s += *p++;", "v.erase(p);"] {
        assert_eq!(directive(whole, body), "", "{body}");
    }
    assert_eq!(directive("auto p = v.begin(); p != w.end(); ++p", "*p = 0;"), "");
}

#[test]
fn no_loop_is_shared_that_reaches_memory_under_a_second_name() {
    let is_shared = |before: &str, body: &str| {
        let text = format!(
            "void f(Grid &g, double *x, std::vector<bool> &on, std::map<int, double> &w, int n) {{\n{before}\n\
             for (int i = 1; i < n; i++) {{ // HOT\n{body}\n}}\n}}"
        );
        !edits("f.cpp", &text, Parallelize).is_empty()
    };
    for (before, body) in [
        ("auto &u = g.u;", "u[i] = g.u[i - 1];"),
        ("double *u = g.u.data();", "g.u[i] = u[i - 1];"),
        ("const double &first = x[1];", "x[i] /= first;"),
        ("", "auto &[a, b] = g.u[i]; a = b;"),
        ("", "on[i] = x[i] > 0;"),
        ("", "x[i] = w[i];"),
    ] {
        assert!(!is_shared(before, body), "{body}");
    }
    assert!(is_shared("auto &u = g.u;", "u[i] = on[i] * g.v[i - 1] * g.dx;"));
    let associated = |body| format!("associate (u => x)\ndo i = 2, n ! HOT\n{body}\nend do\nend associate");
    assert_eq!(fortran(&associated("u(i) = x(i - 1)"), Parallelize), "");
    assert_ne!(fortran(&associated("u(i) = y(i - 1)"), Parallelize), "");
}
