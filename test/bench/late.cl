// Kernels whose loop bounds, divisors and factors are macros. `scripts/gpu late` builds them with -D
// and with late constants. N is a count of rounds, W the width of a picture, and R a radius up to 7.
kernel void weighted_sum(global float *out, global const float *in)
{
    size_t item = get_global_id(0);
    float sum = 0;
    for (int i = 0; i < N; i++)
        sum += in[item + i * 32] * (i + 1);
    out[item] = sum;
}

kernel void box(global float *out, global const float *in)
{
    int item = get_global_id(0), x = item % W, y = item / W;
    float sum = 0;
    for (int j = -R; j <= R; j++)
        for (int i = -R; i <= R; i++)
            sum += in[clamp(y + j, 0, 1000) * W + clamp(x + i, 0, W - 1)];
    out[item] = sum / ((2 * R + 1) * (2 * R + 1));
}

kernel void product(global float *out, global const float *in)
{
    int item = get_global_id(0), x = item % W, y = item / W;
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += in[y * N + k] * in[k * W + x];
    out[item] = sum;
}

kernel void product_in_memory(global float *out, global const float *in)
{
    int item = get_global_id(0), x = item % W, y = item / W;
    out[item] = 0;
    for (int k = 0; k < N; k++)
        out[item] += F * in[y * N + k] * in[k * W + x];
}

kernel void median(global float *out, global const float *in)
{
    size_t item = get_global_id(0);
    float window[16];
    int count = 2 * R + 1;
    for (int i = 0; i < count; i++)
        window[i] = in[item + i];
    for (int round = 0; round < count; round++)
        for (int i = 0; i + 1 < count; i++) {
            float least = fmin(window[i], window[i + 1]);
            window[i + 1] = fmax(window[i], window[i + 1]);
            window[i] = least;
        }
    out[item] = window[R];
}

kernel void real_quotients(global float *out, global const float *in)
{
    float x = in[get_global_id(0)], sum = 0;
    for (int i = 0; i < N; i++) {
        sum += x / F;
        x = fma(x, F, 0.25f);
        x -= floor(x);
    }
    out[get_global_id(0)] = sum;
}

kernel void unsigned_quotients(global uint *out, global const uint *in)
{
    uint x = in[get_global_id(0)], sum = 0;
    for (int i = 0; i < N; i++) {
        sum += x / D + x % (D + 2);
        x = x * M + sum;
    }
    out[get_global_id(0)] = sum;
}

kernel void signed_quotients(global uint *out, global const int *in)
{
    int x = in[get_global_id(0)];
    uint sum = 0;
    for (int i = 0; i < 64; i++) {
        sum += x / W + x % R;
        x = x * 1664525u + sum;
    }
    out[get_global_id(0)] = sum;
}

kernel void long_quotients(global uint *out, global const uint *in)
{
    ulong x = in[get_global_id(0)], sum = 0;
    for (int i = 0; i < N; i++) {
        sum += x % L + (long)x / W;
        x = x * 6364136223846793005 + sum;
    }
    out[get_global_id(0)] = sum;
}

kernel void hash(global uint *out, global const uint *in)
{
    uint x = in[get_global_id(0)], y = get_global_id(0);
    for (int i = 0; i < N; i++) {
        x += rotate(y, D) ^ (i * 0x9e3779b9u);
        y = (y * M) ^ (x >> R);
        if (i % R == 1)
            y += x;
    }
    out[get_global_id(0)] = x ^ y;
}
