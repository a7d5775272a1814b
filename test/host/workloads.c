#include "workloads.h"

#include <math.h>
#include <string.h>

size_t element_size(argument_kind kind)
{
    static const size_t sizes[] = {[BYTES] = 1,   [WORDS] = 4, [HALVES] = 2, [FLOATS] = 4,
                                   [DOUBLES] = 8, [IMAGE] = 1, [LOCAL] = 4,  [VALUE] = 4};
    return sizes[kind];
}

double element(argument_kind kind, const void *data, size_t i)
{
    if (kind == HALVES) { /* positive and normal, as `add` makes them */
        uint16_t bits = ((const uint16_t *)data)[i];
        return ldexp(1024 + (bits & 1023), (bits >> 10) - 25);
    }
    if (kind == DOUBLES)
        return ((const double *)data)[i];
    if (kind == FLOATS)
        return ((const float *)data)[i];
    return kind == WORDS ? ((const uint32_t *)data)[i] : ((const uint8_t *)data)[i];
}

static void *add(launch *l, argument_kind kind, size_t count)
{
    size_t size = count * element_size(kind);
    argument *a = &l->args[l->count++];
    *a = (argument){kind, size, kind == LOCAL ? NULL : host_alloc(size)};
    uint64_t state = l->count;
    for (size_t i = 0; kind < LOCAL && i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        if (kind == BYTES || kind == IMAGE)
            ((uint8_t *)a->data)[i] = (uint8_t)(state >> 56);
        else if (kind == WORDS)
            ((uint32_t *)a->data)[i] = (uint32_t)(state >> 32);
        else if (kind == HALVES) /* from 1/16 to 1 */
            ((uint16_t *)a->data)[i] = (uint16_t)(0x2c00 + (state >> 52));
        else if (kind == DOUBLES)
            ((double *)a->data)[i] = (double)(state >> 11) * 0x1p-53;
        else
            ((float *)a->data)[i] = (float)(state >> 40) * 0x1p-24F;
    }
    return a->data;
}

static void add_number(launch *l, size_t value)
{
    *(uint32_t *)add(l, VALUE, 1) = (uint32_t)value;
}

static void in_line(launch *l, size_t local)
{
    l->global[0] = l->n;
    l->local[0] = local;
}

/* A square of work-items, the side as the first argument, and `buffers` squares of elements. */
static void in_square(launch *l, argument_kind kind, size_t elements, int buffers)
{
    l->global[0] = l->global[1] = l->n;
    l->local[0] = l->local[1] = 16;
    add_number(l, l->n);
    while (buffers--)
        add(l, kind, elements * l->n * l->n);
}

static void prepare_saxpy(launch *l)
{
    in_line(l, 256);
    *(float *)add(l, VALUE, 1) = 2.5F;
    add(l, FLOATS, l->n);
    add(l, FLOATS, l->n);
}

static double saxpy(const launch *l, size_t i)
{
    const float *x = l->args[1].data, *y = l->args[2].data;
    return 2.5 * x[i] + y[i];
}

static void prepare_matmul(launch *l)
{
    in_square(l, FLOATS, 1, 3);
}

static double matmul(const launch *l, size_t i)
{
    const float *a = l->args[1].data, *b = l->args[2].data;
    double sum = 0;
    for (size_t k = 0; k < l->n; k++)
        sum += (double)a[i / l->n * l->n + k] * b[k * l->n + i % l->n];
    return sum;
}

static void prepare_reduce(launch *l)
{
    in_line(l, 256);
    add(l, WORDS, 16 * l->n);
    add(l, LOCAL, 256);
    add(l, WORDS, l->n / 256);
}

static double reduce(const launch *l, size_t group)
{
    const uint32_t *values = l->args[0].data;
    uint32_t sum = 0;
    for (size_t i = 0; i < 4096; i++)
        sum += values[group * 4096 + i];
    return sum;
}

static void prepare_stencil(launch *l)
{
    in_square(l, FLOATS, 1, 2);
}

static double stencil(const launch *l, size_t i)
{
    const float *now = l->args[1].data;
    size_t n = l->n, x = i % n, y = i / n;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        return now[i];
    return 0.2 * (now[i] + now[i - 1] + now[i + 1] + now[i - n] + now[i + n]);
}

static void prepare_nbody(launch *l)
{
    in_line(l, 64);
    add_number(l, l->n);
    add(l, FLOATS, 4 * l->n);
    add(l, FLOATS, 4 * l->n);
}

static double nbody(const launch *l, size_t i)
{
    const float(*bodies)[4] = l->args[1].data;
    double pull = 0;
    for (size_t other = 0; i % 4 < 3 && other < l->n; other++) {
        double way[3], square = 0.01;
        for (size_t axis = 0; axis < 3; axis++) {
            way[axis] = bodies[other][axis] - bodies[i / 4][axis];
            square += way[axis] * way[axis];
        }
        pull += way[i % 4] * bodies[other][3] / (square * sqrt(square));
    }
    return pull;
}

static void prepare_histogram(launch *l)
{
    in_line(l, 256);
    add(l, BYTES, 16 * l->n);
    add(l, WORDS, 256);
}

static double histogram(const launch *l, size_t bin)
{
    const uint8_t *bytes = l->args[0].data;
    uint32_t count = ((const uint32_t *)l->args[1].data)[bin];
    for (size_t i = 0; i < 16 * l->n; i++)
        count += bytes[i] == bin;
    return count;
}

static void prepare_blur(launch *l)
{
    in_square(l, BYTES, 4, 2);
}

/* `at - 2`, kept inside the image. */
static size_t inside(size_t at, size_t n)
{
    if (at < 2)
        return 0;
    return at - 2 < n ? at - 2 : n - 1;
}

static double blur(const launch *l, size_t i)
{
    static const unsigned weights[] = {1, 4, 6, 4, 1};
    const uint8_t *image = l->args[1].data;
    size_t n = l->n, x = i / 4 % n, y = i / 4 / n;
    unsigned sum = 128;
    for (size_t dy = 0; dy < 5; dy++)
        for (size_t dx = 0; dx < 5; dx++)
            sum += weights[dy] * weights[dx] *
                   image[4 * (inside(y + dy, n) * n + inside(x + dx, n)) + i % 4];
    return sum >> 8;
}

static void prepare_hash(launch *l)
{
    in_line(l, 64);
    add(l, WORDS, 16 * l->n);
    add(l, WORDS, l->n);
}

static double hash(const launch *l, size_t i)
{
    static const unsigned turns[] = {16, 12, 8, 7};
    const uint32_t *block = (const uint32_t *)l->args[0].data + 16 * i;
    uint32_t state[16], digest = 0;
    memcpy(state, block, sizeof state);
    for (unsigned quarter = 0; quarter < 80; quarter++) {
        uint32_t *w[4];
        for (unsigned row = 0; row < 4; row++)
            w[row] = &state[4 * row + (quarter + row * (quarter / 4 % 2)) % 4];
        for (unsigned step = 0; step < 4; step++) {
            uint32_t *sum = w[step % 2 ? 2 : 0], *mixed = w[step % 2 ? 1 : 3];
            *sum += *w[step % 2 ? 3 : 1];
            *mixed ^= *sum;
            *mixed = *mixed << turns[step] | *mixed >> (32 - turns[step]);
        }
    }
    for (size_t k = 0; k < 16; k++)
        digest ^= state[k] + block[k];
    return digest;
}

static void prepare_nest(launch *l)
{
    in_line(l, 64);
    add_number(l, l->n - 1);
    add(l, WORDS, l->n);
    add(l, WORDS, 108);
    add(l, WORDS, l->n);
}

static double nest(const launch *l, size_t i)
{
    const uint32_t *grid = l->args[1].data, *weights = l->args[2].data;
    uint32_t sum = 0;
    for (size_t k = 0; k < 108; k++) {
        size_t at = i + k / 27 * 4096 + k / 9 % 3 * 256 + k / 3 % 3 * 16 + k % 3;
        sum += (grid[at % l->n] & 255) * (weights[k] & 255);
    }
    return sum;
}

static void prepare_blowfish(launch *l)
{
    in_line(l, 64);
    add(l, WORDS, 1040);
    add(l, WORDS, 2 * l->n);
}

static double blowfish(const launch *l, size_t i)
{
    const uint32_t *t = l->args[0].data, *blocks = l->args[1].data;
    uint32_t left = blocks[i - i % 2], right = blocks[i - i % 2 + 1];
    for (unsigned round = 0; round < 32; round++) {
        uint32_t x = left ^ t[1024 + round % 16];
        left = right ^ (((t[x >> 24] + t[256 + (x >> 16 & 255)]) ^ t[512 + (x >> 8 & 255)]) +
                        t[768 + (x & 255)]);
        right = x;
    }
    return i % 2 ? right : left;
}

static void prepare_options(launch *l)
{
    in_line(l, 64);
    add(l, FLOATS, 4 * l->n);
    add(l, FLOATS, l->n);
}

static double options(const launch *l, size_t i)
{
    const float *terms = (const float *)l->args[0].data + 4 * i;
    double price = 1.0 + terms[0], sum = 0;
    for (int date = 1; date <= 16; date++) {
        double years = date / 4.0, spread = (0.1 + terms[2]) * sqrt(years);
        double discounted = (1.0 + terms[1]) * exp(-0.1 * terms[3] * years);
        double d = log(price / discounted) / spread + spread / 2;
        sum += price * erfc(-d / sqrt(2)) - discounted * erfc((spread - d) / sqrt(2));
    }
    return sum / 32;
}

static void prepare_orbit(launch *l)
{
    in_line(l, 64);
    add(l, DOUBLES, 2 * l->n);
    add(l, DOUBLES, l->n);
}

/* By plain iteration, which at least halves the error each time. */
static double orbit(const launch *l, size_t i)
{
    const double *body = (const double *)l->args[0].data + 2 * i;
    double mean = 2 * acos(-1) * body[0], eccentricity = body[1] / 2, anomaly = mean;
    for (int step = 0; step < 60; step++)
        anomaly = mean + eccentricity * sin(anomaly);
    return cbrt(1 + eccentricity) * (1 - eccentricity * cos(anomaly));
}

static void prepare_dense(launch *l)
{
    in_line(l, 64);
    add(l, HALVES, 64 * l->n);
    add(l, HALVES, 64);
    add(l, FLOATS, l->n);
}

static double dense(const launch *l, size_t i)
{
    double sum = 0;
    for (size_t k = 0; k < 64; k++)
        sum += element(HALVES, l->args[0].data, k * l->n + i) * element(HALVES, l->args[1].data, k);
    return tanh(sum / 16);
}

static void prepare_edges(launch *l)
{
    in_square(l, IMAGE, 4, 1);
    add(l, FLOATS, l->n * l->n);
}

static double edges(const launch *l, size_t i)
{
    static const int slope[] = {-1, 0, 1}, smooth[] = {1, 2, 1};
    size_t n = l->n, x = i % n, y = i / n;
    double across = 0, down = 0;
    for (size_t dy = 0; dy < 3; dy++)
        for (size_t dx = 0; dx < 3; dx++) {
            const uint8_t *pixel = (const uint8_t *)l->args[1].data +
                                   4 * (inside(y + dy + 1, n) * n + inside(x + dx + 1, n));
            double brightness = (2 * pixel[0] + 5 * pixel[1] + pixel[2]) / (8.0 * 255);
            across += brightness * slope[dx] * smooth[dy];
            down += brightness * slope[dy] * smooth[dx];
        }
    return hypot(across, down);
}

/* clang-format off */
static const workload WORKLOADS[] = {
    {"saxpy",     {1024, 1 << 22, 1 << 26}, prepare_saxpy,     saxpy},
    {"matmul",    {48,   256,     2048},    prepare_matmul,    matmul},
    {"reduce",    {1024, 1 << 18, 1 << 22}, prepare_reduce,    reduce},
    {"stencil",   {48,   2048,    8192},    prepare_stencil,   stencil},
    {"nbody",     {128,  2048,    1 << 16}, prepare_nbody,     nbody},
    {"histogram", {1024, 1 << 16, 1 << 21}, prepare_histogram, histogram},
    {"blur",      {32,   512,     8192},    prepare_blur,      blur},
    {"hash",      {256,  1 << 16, 1 << 22}, prepare_hash,      hash},
    {"nest",      {1024, 1 << 16, 1 << 23}, prepare_nest,      nest},
    {"blowfish",  {256,  1 << 17, 1 << 20}, prepare_blowfish,  blowfish},
    {"options",   {256,  1 << 15, 1 << 23}, prepare_options,   options},
    {"orbit",     {256,  1 << 15, 1 << 22}, prepare_orbit,     orbit},
    {"dense",     {256,  1 << 15, 1 << 21}, prepare_dense,     dense},
    {"edges",     {32,   256,     8192},    prepare_edges,     edges},
};
/* clang-format on */

const workload *workload_find(const char *name)
{
    for (size_t i = 0; i < COUNT(WORKLOADS); i++)
        if (strcmp(WORKLOADS[i].name, name) == 0)
            return &WORKLOADS[i];
    return NULL;
}
