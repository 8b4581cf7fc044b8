/* About two seconds of fixed work: a stencil, a walk by columns, and calls of the math library. */
#include <math.h>
#include <stdio.h>

enum { N = 600 };
static double heat[N][N], next[N][N];

__attribute__((noinline)) static void diffuse(void)
{
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++)
            next[i][j] = 0.25 * (heat[i - 1][j] + heat[i + 1][j] + heat[i][j - 1] + heat[i][j + 1]);
}

__attribute__((noinline)) static void radiate(void)
{
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            heat[i][j] = next[i][j] + 1e-3 - 1e-4 * pow(next[i][j] + 1, 1.3);
}

int main(void)
{
    for (int step = 0; step < 500; step++) {
        diffuse();
        radiate();
    }
    printf("%f\n", heat[N / 2][N / 2]);
}
