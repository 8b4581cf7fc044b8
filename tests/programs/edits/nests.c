/* Loops for every kind of edit. Threads add only whole numbers, so that the output is always the same. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#define N 37
#define M 53
#define AT(i, j) ((i) * M + (j))

static double a[N][M], b[M][N], c[N][N], flat[N * M], mean[M], tally[4], total;
static float v[M];

static void kernels(double h, double *out)
{
    int i, j, k;
    double s;
    for (j = 0; j < M; j++)
        for (i = 1; i < N; i++) // edit: interchange parallelize
            flat[AT(i, j)] = flat[AT(i - 1, j)] * 0.5 + a[i][j];
    for (i = 0; i < N; i++)
        for (j = 0; j < M; j++) // edit: tile
            b[j][i] += a[i][j];
    for (i = 0; i < N; i++)
        for (j = 0; j < N; j++) {
            c[i][j] = 0;
            for (k = 0; k < M; ++k) // edit: interchange simd-reduction parallelize
                c[i][j] += a[i][k] * b[k][j];
        }
    for (int pass = 0; pass < 2; pass++)
        for (j = 1; j <= M - 1; j++) {
            const double w = 1.0 + mean[0] + j;
            // The sum of a column.
            s = 0;
            for (i = 0; i < N; i++) { // edit: interchange simd-reduction reciprocal
                s += a[i][j] / w;
            }
            flat[j] += s / w;
        }
    for (j = 0; j < M; j++) {
        double low = 9, high = -9;
        for (i = 0; i < N; i++) { // edit: interchange simd-reduction
            low = a[i][j] < low ? a[i][j] : low;
            if (a[i][j] > high) high = a[i][j];
        }
        flat[M + j] += high - low;
    }
    double row[M];
    for (i = 0; i < N; i++) {
        for (j = 0; j < M; j++) // edit: parallelize
            row[j] = a[i][j] * i;
        for (j = 1; j < M; j++)
            flat[AT(i, j)] += row[j - 1];
    }
    for (j = 0; j < M; j++) // edit: cheaper-math no-alias reciprocal
        mean[j] = pow(a[1][j] + 1, -1.5) / h;
    for (j = 0; j < M; j++) // edit: single-precision
        v[j] = 0.25 * sqrt(j + h) + 0.1;
#pragma omp parallel for
    for (i = 0; i < N; i++) { // edit: private-copies schedule
#pragma omp atomic
        tally[i % 4] += i;
#pragma omp critical
        total = total + 2 * i;
    }
#pragma omp parallel for
    for (i = 0; i < N; i++) // edit: private-copies
#pragma omp atomic
        *out += i;
    double (*law)(double) = h > 0 ? cos : sin;
    for (i = 0; i < N; i++) // calls cos; edit: inline
        *out += law(a[i][0]);
    int kept = 0;
    double list[2 * N + 2] = {0};
    for (i = 0; i < N; i++) // edit: select
        if (a[i][1] > 1)
            list[kept++] = h * a[i][2];
    list[kept] = 0;
    for (i = 0; i < N; i++) { // edit: select
        if (a[i][2] > 1 && i % 2) {
            ++kept;
            list[kept] = i;
        }
    }
    for (i = 0; i <= kept; i++)
        *out += i * list[i];
    for (i = 0; i < N; i++) { // edit: reuse-memory
        double *copy = malloc(M * sizeof *copy);
        for (j = 0; j < M; j++)
            copy[j] = a[i][j] + j;
        *out += copy[i];
        free(copy);
    }
}

int main(void)
{
    double out = 1, sums[5] = {0};
    for (int i = 0; i < N * M; i++)
        a[i / M][i % M] = 1 + sin(i);
    kernels(0.3, &out);
    for (int i = 0; i < N * M; i++) {
        sums[0] += i * flat[i];
        sums[1] += i * b[i / N][i % N];
        sums[2] += i * c[i / M][i % N];
        sums[3] += i * mean[i % M];
        sums[4] += i * v[i % M];
    }
    for (int i = 0; i < 5; i++)
        printf("%.17g\n", sums[i]);
    printf("%g %g %g %g\n", out, total, tally[0], tally[3]);
}
