/* Rank 1 works three times as long as rank 0, which waits for it. Each prints the processor time of its work. */
#include <mpi.h>
#include <stdio.h>
#include <time.h>

__attribute__((noinline)) double heavy(double x, long n)
{
    for (long i = 0; i < n; i++) /* heavy */
        x = x * 0.999 + 0.1;
    return x;
}

int main(int argc, char **argv)
{
    int rank;
    double x = argc, seconds = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < argc + 3; step++) { /* steps */
        clock_t start = clock();
        while (clock() - start < (rank ? 0.15 : 0.05) * CLOCKS_PER_SEC)
            x = heavy(x, 1000000);
        seconds += (double)(clock() - start) / CLOCKS_PER_SEC;
        MPI_Allreduce(MPI_IN_PLACE, &x, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    printf("%d %f\n", rank, seconds);
    return MPI_Finalize();
}
