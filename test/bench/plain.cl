// Kernels as people first write them, for `scripts/bench tuned_applications dense_and_stencil`.
kernel void product(global float *a, global float *b, global float *c, int n)
{
    int column = get_global_id(0), row = get_global_id(1);
    if (row < n && column < n) {
        c[row * n + column] = 0;
        for (int k = 0; k < n; k++)
            c[row * n + column] += a[row * n + k] * b[k * n + column];
    }
}

// How each row goes with each other one, over two sets of samples.
kernel void covariance(global float *first, global float *second, global float *sums, int n)
{
    int other = get_global_id(0), row = get_global_id(1);
    if (row >= n || other >= n)
        return;
    sums[row * n + other] = 0;
    for (int k = 0; k < n; k++)
        sums[row * n + other] += first[row * n + k] * first[other * n + k] +
                                 second[row * n + k] * second[other * n + k];
}

kernel void sharpen(global float *from, global float *to, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < 1 || y < 1 || x > n - 2 || y > n - 2)
        return;
    global float *above = from + (y - 1) * n + x, *here = above + n, *below = here + n;
    to[y * n + x] = 2.2f * here[0] - 0.2f * (above[0] + here[-1] + here[1] + below[0]) -
                    0.1f * (above[-1] + above[1] + below[-1] + below[1]);
}

kernel void row_sums(global float *matrix, global float *weights, global float *sums, int n)
{
    int row = get_global_id(0);
    for (int k = 0; k < n; k++)
        sums[row] += matrix[row * n + k] * weights[k];
}

kernel void box(global float *from, global float *to, int width, int radius)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int down = 0; down <= 2 * radius; down++)
        for (int across = 0; across <= 2 * radius; across++)
            sum += from[(y + down) * width + x + across];
    to[y * width + x] = sum / ((2 * radius + 1) * (2 * radius + 1));
}

kernel void transpose(global uint *from, global uint *to, uint width)
{
    uint at = get_global_id(0);
    to[at % width * width + at / width] = from[at];
}

kernel void add(global float *a, global float *b)
{
    a[get_global_id(0)] += b[get_global_id(0)];
}
