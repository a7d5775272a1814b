// Kernels as people first write them, for `scripts/bench tuned_applications`.
kernel void product(global float *a, global float *b, global float *c, int n)
{
    int column = get_global_id(0), row = get_global_id(1);
    if (row < n && column < n) {
        c[row * n + column] = 0;
        for (int k = 0; k < n; k++)
            c[row * n + column] += a[row * n + k] * b[k * n + column];
    }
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
