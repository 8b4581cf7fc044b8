/* Shows the habits that its arguments name, each for a fixed processor time. */
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
#define FOR_SECONDS(seconds) for (double end = now() + seconds; now() < end;)

static volatile int rows = 1501, lead = 1501;
static volatile long counters[2][16] __attribute__((aligned(64)));
static volatile double sink;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

KEEP void columns(double *a, int n, int ld)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) /* columns */
            a[i * ld + j] += 1;
}

KEEP void powers(int n)
{
    for (int i = 0; i < n; i++) /* powers */
        sink = pow(i + 0.5, 1.37);
}

KEEP void divide(int n)
{
    double x = sink + 1;
    for (int i = 0; i < n; i++) {
        x = 3.0 / x; /* divide */
        counters[0][0] = i;
    }
    sink = x;
}

KEEP void count(volatile long *counter, int n)
{
    for (int i = 0; i < n; i++) /* count */
        __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}

static void *count_long(void *counter)
{
    FOR_SECONDS(0.4) count(counter, 100000);
    return 0;
}

static void *count_briefly(void *counter)
{
    FOR_SECONDS(0.03) count(counter, 100000);
    return 0;
}

static void count_beside(volatile long *counter)
{
    pthread_t other;
    pthread_create(&other, 0, count_long, (void *)counter);
    count_long((void *)&counters[0][0]);
    pthread_join(other, 0);
}

static void take_turns(void)
{
    for (int turn = 0; turn < 12; turn++) {
        pthread_t other;
        pthread_create(&other, 0, count_briefly, (void *)&counters[0][0]);
        pthread_join(other, 0);
        count_briefly((void *)&counters[0][0]);
    }
}

int main(int argc, char **argv)
{
    double *matrix = calloc(rows * lead, sizeof *matrix);
    for (char **habit = argv + 1; *habit; habit++) {
        if (!strcmp(*habit, "columns")) FOR_SECONDS(0.5) columns(matrix, rows, lead);
        if (!strcmp(*habit, "powers")) FOR_SECONDS(0.4) powers(rows * 100);
        if (!strcmp(*habit, "divide")) FOR_SECONDS(0.3) divide(rows * 100);
        if (!strcmp(*habit, "neighbours")) count_beside(&counters[0][1]);
        if (!strcmp(*habit, "apart")) count_beside(&counters[1][0]);
        if (!strcmp(*habit, "together")) count_beside(&counters[0][0]);
        if (!strcmp(*habit, "turns")) take_turns();
        if (!strcmp(*habit, "kernel")) FOR_SECONDS(0.3) getentropy(matrix, 256);
        if (!strcmp(*habit, "sleep") && usleep(400000)) return 1;
        if (!strcmp(*habit, "crash")) raise(SIGSEGV);
        if (!strcmp(*habit, "wait") && puts("waiting") && !fflush(stdout)) sleep(60);
    }
}
