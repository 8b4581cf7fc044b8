/* Relaxes a grid towards a source, walking it column by column. */
#include <stdio.h>
#include <stdlib.h>

#define N 1024

static double grid[N][N], source[N][N];

__attribute__((noinline)) void relax(double weight)
{
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            grid[i][j] += weight * (source[i][j] - grid[i][j]);
}

int main(int count, char **words)
{
    int steps = count > 1 ? atoi(words[1]) : 100;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            source[i][j] = (i + 3 * j) % 16;
    for (int step = 0; step < steps; step++)
        relax(0.0625);
    printf("%.10f\n", grid[N / 2][N / 3]);
    return 0;
}
