/* Loops whose strides are known. The comment before each function lists the arrays that its innermost loop walks:
 * what it does to them, the bytes of an element, the step in bytes, and then the step of each loop around it. */

typedef unsigned long size_t;
enum { N = 1000 };

// load 8 by 8; store 8 by 8
void triad(double *restrict a, const double *restrict b, const double *restrict c, double s, int n) {
    for (int i = 0; i < n; i++) a[i] = b[i] + s * c[i];
}

// load 4 by 4; update 4 by 4
void saxpy_that_may_overlap(float *y, const float *x, float a, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] += a * x[i];
}

// load 8 by 8
double dot(const double *x, const double *y, long n) {
    double sum = 0;
    for (long i = 0; i < n; i++) sum += x[i] * y[i];
    return sum;
}

// update 8 by 8
void scale_by_pointer(double *begin, double *end, double s) {
    for (double *p = begin; p != end; ++p) *p *= s;
}

// load 4 by 4; store 4 by 4
void count_down_by_pointer(int *restrict to, const int *restrict from, int n) {
    while (n-- > 0) *to++ = *from++ * 3;
}

// load 8 by -8; update 8 by -8
void reversed(double *restrict a, const double *restrict b, int n) {
    for (int i = n - 1; i >= 0; i--) a[i] += 2 * b[i];
}

// load 4 by -4; store 4 by 4
void mirror(float *restrict a, const float *restrict b, int n) {
    for (int i = 0; i < n; i++) a[i] = 0.5f * b[n - 1 - i];
}

// update 8 by -8
void reversed_unsigned(double *a, size_t n) {
    for (size_t i = n; i-- > 0;) a[i] = a[i] * a[i] + 1;
}

// load 8 by 8; store 8 by 8
void unsigned_offset(double *restrict a, const double *restrict b, unsigned from, unsigned n) {
    for (unsigned i = 0; i < n; i++) a[i] = 3 * b[from + i];
}

// load 4 by 4 then run-time; store 4 by 4 then run-time
void unsigned_rows(float *restrict a, const float *restrict b, unsigned rows, unsigned columns) {
    for (unsigned i = 0; i < rows; i++)
        for (unsigned j = 0; j < columns; j++) a[i * columns + j] = b[i * columns + j] + 1;
}

// load 4 by 4; store 8 by 8
void widen(double *restrict a, const float *restrict b, int n) {
    for (int i = 0; i < n; i++) a[i] = 0.1 * b[i];
}

// load 1 by 1; store 1 by 1
void brighten(unsigned char *restrict to, const unsigned char *restrict from, int n) {
    for (int i = 0; i < n; i++) to[i] = from[i] + 16;
}

// load 2 by 2
int sum_of_samples(const short *samples, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += samples[i];
    return sum;
}

// load 8 by 8; store 8 by 8
void smooth(double *restrict a, const double *restrict b, int n) {
    for (int i = 1; i < n - 1; i++) a[i] = (b[i - 1] + b[i] + b[i + 1]) / 3;
}

// load 8 by 8; store 8 by 8
void running_sum(double *restrict a, const double *restrict b, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) a[i] = sum += b[i];
}

// load 4 by 4; store 4 by 4
void where_positive(float *restrict a, const float *restrict b, int n) {
    for (int i = 0; i < n; i++)
        if (b[i] > 0) a[i] = 2 * b[i];
}

// load 4 by 4
int find(const int *keys, int key, int n) {
    for (int i = 0; i < n; i++)
        if (keys[i] == key) return i;
    return -1;
}

double exp(double);

// load 8 by 8; store 8 by 8
void with_a_call(double *a, const double *b, int n) {
    for (int i = 0; i < n; i++) a[i] = exp(b[i]);
}

struct vector { double *data; int size; };

// load 8 by 8; update 8 by 8
void through_structs(struct vector *y, const struct vector *x) {
    for (int i = 0; i < y->size; i++) y->data[i] -= x->data[i];
}

// update 8 by 16
void every_other(double *a, int n) {
    for (int i = 0; i < n; i += 2) a[i] *= 1.5;
}

// load 4 by 12; store 4 by 4
void one_channel(float *restrict red, const float *restrict pixels, int n) {
    for (int i = 0; i < n; i++) red[i] = 2 * pixels[3 * i];
}

// load 8 by 8; store 8 by 56
void spread(double *restrict a, const double *restrict b, long n) {
    for (long i = 0; i < n; i++) a[7 * i] = b[i] + 1;
}

struct particle { double x, y, z, vx, vy, vz, mass, charge; };

// load 8 by 64
double total_mass(const struct particle *p, int n) {
    double mass = 0;
    for (int i = 0; i < n; i++) mass += p[i].mass;
    return mass;
}

// update 8 by 64
void drift(struct particle *p, double dt, int n) {
    for (int i = 0; i < n; i++) p[i].x += dt * p[i].vx;
}

struct body { float x, y, z, vx, vy, vz; };

// load 4 by 24; store 4 by 4
void distances(float *restrict squared, const struct body *restrict b, int n) {
    for (int i = 0; i < n; i++) squared[i] = b[i].x * b[i].x + b[i].y * b[i].y + b[i].z * b[i].z;
}

double grid[N][N], next[N][N];

// load 8 by 8 then 8000; store 8 by 8 then 8000
void jacobi(int n) {
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            next[i][j] = 0.25 * (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]);
}

// load 8 by 8000 then 8
void column_sums(double *sums, double (*a)[N], int rows, int columns) {
    for (int j = 0; j < columns; j++) {
        double sum = 0;
        for (int i = 0; i < rows; i++) sum += a[i][j];
        sums[j] = sum;
    }
}

// load 4 by 4 then 4000; store 4 by 4000 then 4
void transpose(float (*to)[N], float (*from)[N], int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) to[j][i] = from[i][j];
}

// load 8 by 8008
double trace(double (*a)[N], int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += a[i][i];
    return sum;
}

// load 8 by run-time; update 8 by run-time
void axpy_with_increments(int n, double a, const double *x, int incx, double *y, int incy) {
    for (int i = 0; i < n; i++) y[i * incy] += a * x[i * incx];
}

// load 4 by run-time
float sum_by_steps(const float *x, long n, long step) {
    float sum = 0;
    for (long i = 0; i < n; i += step) sum += x[i];
    return sum;
}

// update 8 by run-time then 8
void scale_by_columns(double *a, int rows, int columns, int ld, double s) {
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++) a[i * ld + j] *= s;
}

// load 8 by 8 then run-time; load 8 by 8 then 0
void matrix_times_vector(double *y, const double *a, const double *x, int rows, int columns) {
    for (int i = 0; i < rows; i++) {
        double sum = 0;
        for (int j = 0; j < columns; j++) sum += a[i * columns + j] * x[j];
        y[i] = sum;
    }
}

// load 8 by 8 then 0 then run-time; load 8 by run-time then 8 then 0
void matrix_product(double *c, const double *a, const double *b, size_t n) {
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            double sum = 0;
            for (size_t k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

// update 8 by 8 then indirect
void rows_by_pointer(double **rows, int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) rows[i][j] += 1;
}

// load 8 by 8; load 8 by indirect
double column_by_pointers(double **rows, int column, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += rows[i][column];
    return sum;
}

// load 4 by 4; load 8 by indirect; store 8 by 8
void gather(double *restrict a, const double *restrict b, const int *restrict index, int n) {
    for (int i = 0; i < n; i++) a[i] = 2 * b[index[i]];
}

// load 4 by 4; load 8 by 8; store 4 by indirect
void scatter(float *restrict a, const float *restrict b, const long *restrict index, int n) {
    for (int i = 0; i < n; i++) a[index[i]] = b[i] + 1;
}

// load 1 by 1; update 4 by indirect
void histogram(int *restrict counts, const unsigned char *restrict bytes, size_t n) {
    for (size_t i = 0; i < n; i++) counts[bytes[i]]++;
}

// load 4 by 4; load 8 by 8; load 8 by indirect
void sparse_product(double *y, const int *starts, const int *columns, const double *values, const double *x, int n) {
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = starts[i]; k < starts[i + 1]; k++) sum += values[k] * x[columns[k]];
        y[i] = sum;
    }
}

struct node { struct node *next; double value; };

// load 8 by indirect
double sum_of_list(const struct node *node) {
    double sum = 0;
    for (; node; node = node->next) sum += node->value;
    return sum;
}

// load 1 by 1; load 8 by 8
double interpret(const unsigned char *codes, const double *operands, int n) {
    double x = 0;
    for (int i = 0; i < n; i++) switch (codes[i]) {
        case 0: x += operands[i]; break;
        case 1: x -= operands[i]; break;
        case 2: x *= operands[i]; break;
        case 3: x /= operands[i]; break;
        case 4: x = operands[i] - x; break;
        case 5: x = operands[i] / x; break;
        case 6: x = x * x + operands[i]; break;
        case 7: x = -x; break;
        case 8: x += x; break;
        case 9: x *= x; break;
        case 10: x = operands[i]; break;
        case 11: x = x * operands[i] + x; break;
    }
    return x;
}
