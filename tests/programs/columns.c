/* Relaxes a grid towards a source, walking it column by column. */
#include <stdio.h>
#include <stdlib.h>

void relax(int n, double *grid, const double *source)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            grid[i * n + j] += 0.0625 * (source[i * n + j] - grid[i * n + j]);
}

int main(int count, char **words)
{
    int n = count > 1 ? atoi(words[1]) : 1024, steps = count > 2 ? atoi(words[2]) : 100;
    double *grid = calloc(n * n, sizeof *grid), *source = calloc(n * n, sizeof *source);
    for (int cell = 0; cell < n * n; cell++)
        source[cell] = cell % 13;
    for (int step = 0; step < steps; step++)
        relax(n, grid, source);
    printf("%.10f\n", grid[n * n / 2]);
    return 0;
}
