use super::*;
use crate::advice::FixKind::{Interchange, Tile};

fn by_columns(body: &str) -> String {
    format!("for (j = 1; j < m; j++)\n  for (i = 1; i < n; i++) {{ // HOT\n    {body}\n  }}")
}

#[test]
fn loops_are_swapped_where_no_dependence_turns_round() {
    for body in [
        "a[i][j] = b[i][j];",
        "a[i][j] = a[i - 1][j] + a[i][j - 1] + a[i - 1][j - 1];",
        "x[i * m + j] += x[(i - 1) * m + j];",
        "x[i * (m + 2) + j] += x[(i + 1) * (m + 2) + j];",
        "x[1024 * i + j] = x[1024 * i + j + 1];",
        "k = i * m + j; x[k] = x[k - m] * sqrt(y[k]);",
        "double *row = x + i * m; row[j] *= 2;",
        "x[IDX(i, j)] = SCALE(2.0) * x[IDX(i - 1, j)];",
        "y[j] += a[i][j];",
        "t = a[i][j]; if (t < 0) continue; b[i][j] = t;",
    ] {
        let edits = edits("f.c", &in_c(&by_columns(body)), Interchange);
        let edit = edits.first().unwrap_or_else(|| panic!("{body}"));
        assert!(
            edit.apply(&in_c(&by_columns(body)))
                .unwrap()
                .contains("for (i = 1; i < n; i++)\n  for (j = 1; j < m; j++) {")
        );
        assert!(!edit.changes_rounding, "{body}");
    }
}

#[test]
fn loops_are_not_swapped_against_a_dependence() {
    for body in [
        "a[i][j] = a[i - 1][j + 1];",
        "a[i][j] = a[j][i];",
        "x[i * m + j] = x[(i + 1) * m + j - 1];",
        "x[1024 * i + j] = x[1024 * i + j + 1023];",
        "x[i * m + j] = x[i * m + j + k];",
        "double *up = x + (i - 1) * m; x[i * m + j] = up[j + 1];",
        "x[i + j] = a[i][j];",
        "x[map[i]] = a[i][j];",
        "x[k++] = a[i][j];",
        "s = 0.5 * s + a[i][j];",
        "b[i][j] = t; t = a[i][j];",
        "a[i][j] = rand();",
        "a[i][j] = NEXT_RANDOM(k);",
        "a[i][j] = unknown(i);",
        "UPDATE(a[i][j]);",
        "if (a[i][j] < 0) break;",
        "if (a[i][j] < 0) return;",
        "if (a[i][j] < 0) goto out;",
        "printf(\"%g\", a[i][j]);",
        "a[i][j] = 0; n--;",
        "a[i][j] = 0; i++;",
        "static int count; a[i][j] = count++;",
        "\n#ifdef FAST\na[i][j] = 0;\n#endif",
        "a[j][i] = 0;",
    ] {
        assert_eq!(c(&by_columns(body), Interchange), "", "{body}");
    }
    assert_eq!(c("for (j = 0; j < m; j++)\nfor (i = j; i < n; i++) // HOT\na[i][j] = 0;", Interchange), "");
    assert_eq!(
        c("for (j = 0; j < m; j++)\n#pragma omp simd\nfor (i = 0; i < n; i++) // HOT\na[i][j] = 0;", Interchange),
        ""
    );
    assert_eq!(
        c(&format!("double *z = x + 1;\n{}", by_columns("z[i * m + j] = x[(i - 1) * m + j + 2];")), Interchange),
        ""
    );
}

#[test]
fn the_direction_of_a_loop_counts() {
    let nest = |step| format!("do i = 2, n\ndo j = {step} ! HOT\na(i, j) = a(i - 1, j + 1)\nend do\nend do");
    assert_eq!(fortran(&nest("1, m"), Interchange), "");
    assert_ne!(fortran(&nest("m, 1, -1"), Interchange), "");
    assert_eq!(fortran(&nest("m, 1, k"), Interchange), "");
}

#[test]
fn a_function_of_the_file_is_read_for_its_effects() {
    let nest = in_c(&by_columns("a[i][j] = g(b[i][j]);"));
    let with = |function: &str| added("f.c", &format!("int seed;\n{function}\n{nest}"), Interchange);
    assert_ne!(with("static double g(double v) { double w = v * v; return w + seed; }"), "");
    assert_eq!(with("static double g(double v) { seed = seed * 5 + 1; return v + seed; }"), "");
    assert_eq!(with("static double g(double v) { static int calls; return v + calls++; }"), "");
    assert_eq!(with("static double g(double v) { return v + a[0][1]; }"), "");
    assert_ne!(with("#define g(v) ((v) * (v))"), "");
    assert_eq!(with("#define g(v) ((v) + seed++)"), "");
    assert_eq!(with("#define g(v) ((v) + a[i - 1][j + 1])"), "");
}

#[test]
fn a_function_that_flattens_subscripts_is_read_for_its_order() {
    let nest = in_c(&by_columns("k = at(i, j); x[k] += 1;"));
    let with = |value: &str| added("f.c", &format!("int at(int r, int c) {{ return {value}; }}\n{nest}"), Interchange);
    assert_ne!(with("r * N + c"), "");
    assert_eq!([with("r + N * c"), with("(r * N + c) % 7")], ["", ""]);
}

#[test]
fn a_matrix_is_taken_to_be_stored_by_columns_only_if_the_machine_code_says_so() {
    let text = "void f(Matrix &a) { for (int i = 0; i < 9; i++) for (int j = 0; j < 9; j++) a(i, j) = 0; }";
    let source = ParsedSource::new("f.cpp", 1, text.lines()).unwrap();
    let inner = source.root.all().filter(|it| it.is_loop()).last().unwrap();
    assert_eq!([false, true].map(|it| super::super::nest::MisorderedNest::ending_in(&source, inner, it).len()), [0, 1]);
}

#[test]
fn a_total_is_swapped_with_a_change_of_rounding() {
    assert!(edits("f.c", &in_c(&by_columns("s += a[i][j];")), Interchange)[0].changes_rounding);
}

#[test]
fn a_sum_for_each_column_gets_an_array() {
    let text = "for (j = 0; j < m; j++) {\n  double w = x[j];\n  double sum = 0;\n  for (i = 0; i < n; i++) // HOT\n    sum += w * a[i][j];\n  y[j] = sum / n;\n}\n";
    let edit = &edits("f.c", &in_c(text), Interchange)[0];
    let expected = "double sum_of_j[m];\nfor (j = 0; j < m; j++)\n  sum_of_j[j] = 0;\nfor (i = 0; i < n; i++)\n  for (j = 0; j < m; j++) {\n    \
        double w = x[j];\n    sum_of_j[j] += w * a[i][j];\n  }\nfor (j = 0; j < m; j++)\n  y[j] = sum_of_j[j] / n;\n";
    assert_eq!(edit.apply(&in_c(text)).unwrap(), in_c(expected));
    assert!(!edit.changes_rounding);
}

#[test]
fn a_loop_is_not_split_against_a_dependence() {
    let nest = |before, after| {
        format!("for (j = 1; j < m; j++) {{\n{before}\nfor (i = 0; i < n; i++) // HOT\ny[j] += a[i][j];\n{after}\n}}")
    };
    assert_ne!(c(&nest("y[j] = 0;", "x[j] = y[j] + y[j - 1];"), Interchange), "");
    let mirrored = "for (j = k; j < m; j++) {\nb[k][j] = 0;\nfor (i = 0; i < n; i++) // HOT\nb[k][j] += a[i][j];\nb[j][k] = b[k][j];\n}";
    assert_ne!(c(mirrored, Interchange), "");
    assert_eq!(c(&mirrored.replace("b[j][k]", "b[j][k + 1]"), Interchange), "");
    for (before, after) in [
        ("y[j] = y[j - 1];", ""),
        ("y[j] = 0;", "x[j] = y[j + 1];"),
        ("y[j] = t;", "t = y[j];"),
        ("if (x[j] < 0) continue;", ""),
        ("y[j] = 0;", "x[j] = i;"),
        ("x[0] = y[j];", "y[j] += x[0];"),
    ] {
        assert_eq!(c(&nest(before, after), Interchange), "", "{before} {after}");
    }
}

#[test]
fn a_transpose_gets_tiles_of_several_sizes() {
    let text = in_c("for (int r = 0; r < n; r++)\n  for (int c = 0; c <= m; c++) // HOT\n    b[c][r] = a[r][c];");
    let edits = edits("f.c", &text, Tile);
    assert_eq!(edits.iter().map(|it| it.kind).collect::<Vec<_>>(), [Tile, Tile, Tile, Interchange]);
    assert_eq!(
        added("f.c", &text, Tile),
        "for (int c_tile = 0; c_tile <= m; c_tile += 16)\nfor (int r_tile = 0; r_tile < n; r_tile += 16)\n\
         for (int c = c_tile; c <= (c_tile + 15 < m ? c_tile + 15 : m); c++)\n\
         for (int r = r_tile; r < (r_tile + 16 < n ? r_tile + 16 : n); r++)\nb[c][r] = a[r][c];"
    );
    assert_eq!(c(&by_columns("t = a[i][j]; a[i][j] = a[j][i]; a[j][i] = t;"), Tile), "");
}

#[test]
fn a_member_function_may_name_an_element_in_two_ways() {
    let is_swapped = |body: &str| {
        let text = format!(
            "struct Matrix {{\nint n, m;\ndouble *data;\ndouble &at(int r, int c) {{ return data[r * m + c]; }}\n\
             void f(Matrix &out, double *x) {{\n{}\n}}\n}};",
            by_columns(body).replace("for (", "for (int ")
        );
        !edits("f.cpp", &text, Interchange).is_empty()
    };
    for body in ["out(i, j) = (*this)(i, j);", "(*this)(i, j) *= x[j] / n;", "at(i, j) = x[i * m + j];"] {
        assert!(is_swapped(body), "{body}");
    }
    for body in [
        "(*this)(i, j) = (*this)(i - 1, j + 1);",
        "(*this)(i, j) = data[(i - 1) * m + j + 1];",
        "data[i * m + j] = (*this)(i - 1, j + 1);",
        "at(i, j) = data[(i - 1) * m + j + 1];",
        "at(i, j) = (*this)(i - 1, j + 1);",
        "(*this)(i, j) = at(i - 1, j + 1);",
    ] {
        assert!(!is_swapped(body), "{body}");
    }
}

#[test]
fn only_names_that_are_not_assigned_to_are_assumed_to_be_arrays() {
    let text = "do i = 1, n\ndo j = 1, m ! HOT\nt(i, j) = t(i, j) * mask(i, j)\nend do\nend do\n";
    assert_eq!(edits("f.f90", text, Interchange)[0].assumes.to_string(), "mask is an array, or has no side effects.");
}

#[test]
fn only_the_nearest_loop_may_be_cycled_by_name() {
    let nest = |name| {
        format!(
            "rows: do i = 1, n\ncols: do j = 1, m ! HOT\nif (a(i, j) < 0) cycle {name}\na(i, j) = 0\n\
             end do cols\nend do rows"
        )
    };
    assert_ne!(fortran(&nest("cols"), Interchange), "");
    assert_eq!(fortran(&nest("rows"), Interchange), "");
}
