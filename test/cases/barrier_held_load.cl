// A value from local memory is kept while that memory changes. PoCL 7.1 loads it again, too late.
// The loop over rounds hides that from PoCL, until it is unrolled.
kernel void k(global uint *out, global const uint *in)
{
    local uint t[64];
    uint l = get_local_id(0), a = in[get_global_id(0)];
    for (uint round = 0; round < 2; round++) {
        t[l] = a;
        barrier(CLK_LOCAL_MEM_FENCE);
        int n = get_local_size(0);
        while (n > 1) {
            n /= 2;
            if (l < n)
                t[l] += t[l + n];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        a += t[0];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (a & 4)
        atomic_max(t + (a & 3), a);
    barrier(CLK_LOCAL_MEM_FENCE);
    a += t[l & 3];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = a + t[63 - l];
}
