use super::*;
use crate::advice::FixKind::{CheaperMath, Reciprocal, Select, SinglePrecision};

#[test]
fn only_an_unchanged_divisor_of_reals_becomes_a_reciprocal() {
    assert_eq!(
        c(&looped("x[i] = y[i] / h + x[i] / (h * h) / h;"), Reciprocal),
        "const double inv_h = 1.0 / h;\nconst double inv_h2 = 1.0 / (h * h);\nx[i] = y[i] * inv_h + x[i] * inv_h2 * inv_h;"
    );
    assert_eq!(
        fortran("do i = 1, n ! HOT\nx(i) = x(i) / h**2 / n\nend do", Reciprocal),
        "associate (inv_n => 1d0 / n, inv_h => 1d0 / h**2)\nx(i) = x(i) * inv_h * inv_n\nend associate"
    );
    for body in [
        "map[i] = map[i] / m;",
        "x[i] /= y[i];",
        "x[i] /= h; h += 1;",
        "x[i] /= x[0];",
        "x[i] /= 4.0;",
        "if (y) x[i] /= y[0];",
    ] {
        assert_eq!(c(&looped(body), Reciprocal), "", "{body}");
    }
}

#[test]
fn small_powers_become_products_and_roots() {
    for (power, product) in [
        ("pow(t, 1.5)", "(t * sqrt(t))"),
        ("pow(t + 1, 2)", "((t + 1) * (t + 1))"),
        ("pow(x[i], -0.5)", "(1 / sqrt(x[i]))"),
        ("pow(i, 3.0)", "((double)i * i * i)"),
        ("pow(t, 2 * 1.5 - 1)", "(t * t)"),
        ("powf(t, 5.0f / 2)", "(t * t * sqrtf(t))"),
    ] {
        assert_eq!(c(&looped(&format!("s = h / {power};")), CheaperMath), format!("s = h / {product};"));
    }
    for power in ["pow(t, h)", "pow(t, 1.4)", "pow(t, 40)", "pow(t, 3 / 2)", "pow(x[k++], 2)", "pow(rand(), 2)"] {
        assert_eq!(c(&looped(&format!("s = {power};")), CheaperMath), "", "{power}");
    }
    assert_eq!(
        fortran("do i = 1, n ! HOT\nx(i) = x(i)**2.5d0 + h**2\nend do", CheaperMath),
        "x(i) = (x(i)**2 * sqrt(x(i))) + h**2"
    );
}

#[test]
fn doubles_become_floats_but_for_sums_and_subscripts() {
    let with = |body: &str| {
        added("f.c", &format!("void f(float *v, double dt, double s) {{\n{}\n}}", looped(body)), SinglePrecision)
    };
    assert_eq!(
        with("v[i] = 0.5 * exp(v[i]) + 1e-3 * dt + 2 * 1.f;"),
        "v[i] = 0.5f * expf(v[i]) + 1e-3f * (float)dt + 2 * 1.f;"
    );
    assert_eq!(with("double w = M_PI * v[i]; v[i] = erf(w);"), "float w = (float)M_PI * v[i]; v[i] = erff(w);");
    for body in ["s += 0.5 * v[i];", "v[(int)(0.1 * i)] = 0;", "v[i] += 0.5 + 1e-300;"] {
        assert_eq!(with(body), "", "{body}");
    }
    let text = "subroutine f(v)\nreal :: v(9)\ndo i = 1, 9 ! HOT\nv(i) = 0.5d0 * v(i) + 1D-3 * dsqrt(2.0_dp) + 2d0\nend do\nend";
    assert_eq!(added("f.f90", text, SinglePrecision), "v(i) = 0.5 * v(i) + 1E-3 * sqrt(2.0) + 2e0");
}

#[test]
fn an_append_loses_its_branch_unless_the_test_may_guard_something() {
    let edited = |body| c(&looped(body), Select);
    assert_eq!(edited("if (x[i] > h) y[k++] = 2 * x[i];"), "y[k] = 2 * x[i];\nk += x[i] > h ? 1 : 0;");
    assert_eq!(edited("if (p[i].z > h) y[k++] = p[i].mass;"), "y[k] = p[i].mass;\nk += p[i].z > h ? 1 : 0;");
    assert_eq!(edited("if (x[i]) y[++k] = i;"), "y[k + 1] = i;\nk += x[i] ? 1 : 0;");
    assert_eq!(
        fortran("do i = 1, n ! HOT\nif (x(i) > h) then\nk = k + 1\ny(k) = i\nend if\nend do", Select),
        "y(k + 1) = i\nk = k + merge(1, 0, x(i) > h)"
    );
    for body in [
        "if (x[i] > h && k < m) y[k++] = x[i];",
        "if (map[i] >= 0) y[k++] = x[map[i]];",
        "if (map[i]) y[k++] = n / map[i];",
        "j = map[i];\nif (j >= 0) y[k++] = x[j];",
        "if (i + 1 < m && x[i] > h) y[k++] = x[i + 1];",
        "if (i < m) a[i][k++] = h;",
        "if (cells[i]) y[k++] = cells[i]->mass;",
        "if (x[i] > h) x[k++] = 2 * x[i];",
        "if (x[i] > h) y[k++] = rand();",
        "if (x[i] > h) y[k++] += x[i];",
        "if (x[i] > h) y[k--] = x[i];",
        "if (x[i] > h) y[k++] = x[i]; else s += 1;",
        "if (x[i] > h) { y[k++] = x[i]; s += 1; }",
        "if (x[i] > h) y[k++] = x[i];\nif (x[i] < 0) k = 0;",
    ] {
        assert_eq!(edited(body), "", "{body}");
    }
}
