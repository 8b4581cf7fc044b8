// Splits its time among two loops and two threads, and prints the processor time that each loop took on each.
#include <cstdio>
#include <ctime>
#include <numeric>
#include <thread>
#include <vector>

static double now()
{
    timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

[[gnu::noinline]] void heavy(std::vector<double> &values)
{
    double x = 0;
    for (double &value : values) // heavy
        value = x = x * 0.5 + value * 0.25 + 1;
}

[[gnu::noinline]] void light(std::vector<double> &values)
{
    values[0] = std::accumulate(values.begin(), values.end(), 0.0) * 1e-9; // light
}

static void work(double seconds)
{
    std::vector<double> values(400000);
    double start = now(), middle;
    while ((middle = now()) < start + seconds)
        heavy(values);
    while (now() < middle + 0.15)
        light(values);
    std::printf("heavy %f\nlight %f\n", middle - start, now() - middle);
}

int main()
{
    std::thread other(work, 0.2);
    work(0.5);
    other.join();
}
