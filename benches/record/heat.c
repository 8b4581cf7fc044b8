/* Fixed work: a stencil, a walk by columns, and calls of the math library. It prints the seconds that its steps took. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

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

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

int main(int count, char **words)
{
    double start = now();
    for (int step = atoi(words[1]); step > 0; step--) {
        diffuse();
        radiate();
    }
    printf("%f\n", now() - start);
    return heat[N / 2][N / 2] < 0;
}
