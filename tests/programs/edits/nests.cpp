// Loops over containers, references and a matrix class.
#include <cmath>
#include <cstdio>
#include <vector>

struct Matrix {
    std::size_t n;
    std::vector<double> data;
    double &operator()(std::size_t i, std::size_t j) { return data[i * n + j]; }
};
struct Body { double x, v; };
struct Spring {
    virtual double force(double x) const { return -x; }
};
struct StiffSpring : Spring {
    double force(double x) const override { return -9 * x; }
};

static void pull(std::vector<Body> &bodies, const Spring &spring)
{
    for (auto &body : bodies) // calls Spring::force(double) const; edit: inline
        body.v += spring.force(body.x);
}

static double kernels(Matrix &a, Matrix &b, std::vector<Body> &bodies, double mass)
{
    for (std::size_t j = 0; j < a.n; ++j)
        for (std::size_t i = 0; i < a.n; ++i) // edit: interchange
            a(i, j) = std::sin(i + 0.1 * j);
    for (std::size_t i = 0; i < a.n; ++i) {
        for (std::size_t j = 0; j < a.n; ++j) { // edit: tile parallelize
            b(j, i) = a(i, j);
        }
    }
    for (auto &body : bodies) // edit: parallelize reciprocal cheaper-math
        body.v += std::pow(body.x + 2, 2.5) / mass;
    double energy = 0;
    for (std::size_t i = 0; i < bodies.size(); i++) { // edit: simd-reduction parallelize
        const Body &body = bodies[i];
        energy += body.v * body.v * b.data[i];
    }
    for (std::size_t i = 0; i < a.n; ++i) { // edit: reuse-memory
        std::vector<double> sums(i + 2), ones(a.n, 1);
        for (std::size_t j = 0; j <= i; ++j)
            sums[j + 1] += sums[j] + ones[j] * a(i, j);
        energy += sums.back();
    }
    return energy;
}

int main()
{
    Matrix a{21, std::vector<double>(21 * 21)}, b = a;
    std::vector<Body> bodies(400, Body{0.5, 1});
    pull(bodies, Spring{});
    pull(bodies, StiffSpring{});
    std::printf("%.17g\n", kernels(a, b, bodies, 3));
}
