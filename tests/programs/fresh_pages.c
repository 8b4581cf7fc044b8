/* Gets the same pages from the kernel in every step, and spends nearly all its time there. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

int main(void)
{
    /* Huge pages would hide most of the faults. */
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    long sum = 0;
    for (int step = 0; step < 1000; step++) {
        volatile char *buffer = malloc(1 << 26);
        for (int page = 0; page < 200; page++)
            sum += buffer[page << 12] = step;
        free((void *)buffer);
    }
    printf("%ld\n", sum);
}
