// Each SLOW is a long loop that one fact removes, and each fact also changes the result.
#define SLOW(divisor)               \
    for (int i = 0; i < 2000; i++)  \
        x /= divisor;

kernel void k(global uint *out, global const uint *in, uint one)
{
    size_t at = (get_global_id(0) - get_global_offset(0)) * 64;
    uint x = 12345;
    SLOW(one)
    SLOW(get_local_size(0) == 8 ? 1 : one + in[1] % 2)
    SLOW(get_global_size(0) == 64 ? 1 : one + in[1] % 2)
    SLOW(get_global_offset(0) == 0 ? 1 : one + in[1] % 2)
    // With distinct buffers this is a multiplication.
    for (int i = 0; i < 2000; i++)
        out[at] += in[at] + in[at + 32] + 1;
    out[at + 1] = x + one * 3 + get_local_size(0) * 5 + get_global_size(0) * 7 + get_global_id(0);
}

// What a work-item reads after the barrier, its neighbour has written.
kernel void talk(global uint *shared, global uint *out, uint one, global const uint *neighbours)
{
    uint x = 12345, id = get_global_id(0), other = id ^ neighbours[0] % 2;
    SLOW(one)
    uint before = shared[other];
    barrier(CLK_GLOBAL_MEM_FENCE);
    shared[id] += neighbours[0] % 2;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[id] = x + shared[other] - before;
}
