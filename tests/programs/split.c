/* Splits its time among two loops and two threads, and prints the processor time that each loop took on each. */
#include <omp.h>
#include <stdio.h>
#include <time.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

__attribute__((noinline)) double heavy(double x, long n)
{
    for (long i = 0; i < n; i++) /* heavy */
        x = x * 0.999 + 0.1;
    return x;
}

__attribute__((noinline)) double light(double x, long n)
{
    for (long i = 0; i < n; i++) /* light */
        x = x * 0.998 + 0.2;
    return x;
}

int main(int argc, char **argv)
{
#pragma omp parallel
    {
        int thread = omp_get_thread_num();
        double x = argc, start = now(), middle;
        while ((middle = now()) < start + (thread ? 0.2 : 0.5))
            x = heavy(x, 1000000);
        while (now() < middle + 0.15)
            x = light(x, 1000000);
        printf("heavy %f\nlight %f\n", middle - start, x > 0 ? now() - middle : 0);
    }
}
