// The shapes of code that passes/targets/nvptx/speed.h changes. Each kernel is a case, as in
// test/cases/README.md, and scripts/gpu compares it with the driver's own build.

// The width comes from memory, so the steps between rows are known only at run time.
kernel void rows(global uint *out, global const uint *in)
{
    int item = get_global_id(0), width = in[1] % 8 + 9, count = in[2] % 16 + 21;
    uint sum = 0;
    for (int row = 0; row < count; row++)
        sum = sum * 3 + in[row * width + item] + in[(row + 1) * width + item + 1];
    for (int row = count; row > 0; row--)
        sum = sum * 5 + in[row * width + item - 1];
    out[item] = sum;
}

// The first index is far outside the buffer where its access does not run.
kernel void guarded(global uint *out, global const uint *in)
{
    int item = get_global_id(0), far = in[0] + 0x80000000u;
    int index = item % 2 ? item : item + far;
    uint sum = index >= 0 ? in[index] : 0;
    int other = (uint)index + (uint)far;
    out[item] = sum + (other >= 0 ? in[other] : 0);
}

// Each round reaches local memory in a branch of its own.
kernel void diagonals(global uint *out, global const uint *in)
{
    local uint tile[17][65];
    int lane = get_local_id(0);
    for (int row = 0; row < 17; row++)
        tile[row][lane + 1] = 1;
    if (lane < 17)
        tile[lane][0] = 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int round = 0; round < 16; round++) {
        if (lane <= round)
            tile[round - lane + 1][lane + 1] = tile[round - lane][lane] * in[lane] +
                                               tile[round - lane + 1][lane] + tile[round - lane][lane + 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = tile[lane % 17][lane / 4];
}

// A sine and a cosine that are joined give the values of those that are not.
kernel void sines(global uint *out, global const uint *in)
{
    uint item = get_global_id(0), same = 0;
    for (uint i = 0; i < 16; i++) {
        uint bits = in[item * 16 + i] & 0xfeffffff;
        float x = as_float(bits), y = as_float(bits + in[0]), z = as_float(bits - in[0]);
        same += fabs(sin(x) - sin(y)) < 1e-6f;
        same += fabs(cos(x) - cos(z)) < 1e-6f;
    }
    out[item] = same;
}

kernel void odd_count(global uint *out, global const uint *in)
{
    uint x = get_global_id(0), y = in[x];
    for (int i = 0; i < 1021; i++)
        x += ((x & y) | (~x & in[i])) + 1;
    out[get_global_id(0)] = x;
}
