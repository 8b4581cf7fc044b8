/* Twenty loops on data in L1. Prints the cycles that each takes for one iteration of its source. */

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { N = 1024 };
#define ARRAY(type, name) type name[N + 8] __attribute__((aligned(64)))
ARRAY(double, a); ARRAY(double, b); ARRAY(double, c);
ARRAY(float, x); ARRAY(float, y); ARRAY(float, z);
ARRAY(int, p); ARRAY(int, q);
double scalar = 0.5, result;

#define LOOPS(L) \
    L(triad, 1, a[i] = b[i] + s * c[i]) \
    L(scalar_triad, 0, a[i] = b[i] + s * c[i]) \
    L(scale, 1, x[i] = 0.5f * y[i]) \
    L(sum, 0, t += b[i]) \
    L(dot, 0, t += b[i] * c[i]) \
    L(horner, 0, t = t * s + b[i]) \
    L(recurrence, 0, a[i] = t = (t + b[i]) * s) \
    L(divide, 1, a[i] = b[i] / c[i]) \
    L(scalar_divide, 0, x[i] = y[i] / z[i]) \
    L(root, 1, a[i] = sqrt(b[i])) \
    L(inverse_root, 1, x[i] = 1 / sqrtf(y[i] * y[i] + z[i] * z[i])) \
    L(chained_divide, 0, t = b[i] / (t + s)) \
    L(stencil, 1, a[i] = s * (b[i] + b[i + 1] + b[i + 2] + b[i + 3])) \
    L(polynomial, 1, a[i] = (((((b[i] * s + 1) * b[i] + 2) * b[i] + 3) * b[i] + 4) * b[i] + 5) * b[i] + 6) \
    L(conversions, 1, x[i] = y[i] * s + z[i]) \
    L(clamp, 1, x[i] = y[i] > z[i] ? y[i] - z[i] : 0.25f) \
    L(indexed, 0, a[i] = s * b[p[i]]) \
    L(integers, 1, q[i] = p[i] * p[i] + (p[i] >> 3)) \
    L(hash, 0, k = (k ^ p[i]) * 16777619) \
    L(chase, 0, k = p[k])

#define VECTORS_0 "no-tree-vectorize"
#define VECTORS_1 "tree-vectorize"
#define DEFINE(name, vectors, body) \
    __attribute__((noipa, optimize(VECTORS_##vectors, "no-math-errno", "no-trapping-math", "align-loops=64"))) \
    void name(long blocks) { \
        double s = scalar, t = result; \
        unsigned k = (unsigned)t & 1; \
        for (long i = 0; i < blocks * 16; i++) body; \
        result = t * 1e-9 + (k & 1); \
    }
LOOPS(DEFINE)

/* Each multiplication waits three cycles for the one before it, on every recent x86-64 processor. */
static void three_cycles(long blocks) {
    long k = 3;
    for (long i = 0; i < blocks * 16; i++) __asm__ volatile("imul %0, %0" : "+r"(k));
}

static double fastest(void (*loop)(long), long blocks) {
    double best = INFINITY;
    for (int round = 0; round < 300; round++) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        for (int call = 0; call < 100; call++) loop(blocks);
        clock_gettime(CLOCK_MONOTONIC, &end);
        best = fmin(best, (end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec));
    }
    return best;
}

/* The difference between two lengths leaves out the cost of the call. */
static double extra(void (*loop)(long)) { return fastest(loop, N / 16) - fastest(loop, N / 32); }

int main(void) {
    for (int i = 0; i < N + 8; i++) b[i] = c[i] = y[i] = z[i] = 1.1 + i / 7.0, p[i] = (i * 37 + 11) % N;
#define TIME(name, vectors, body) printf("%s %f\n", #name, 3 * extra(name) / extra(three_cycles));
    LOOPS(TIME)
}
