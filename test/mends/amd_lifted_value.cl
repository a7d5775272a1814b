// The value of one branch is lifted out of it, and reaches the end of the loop by another.
// Right: 5b8a8020
// REQUIRES: rocm-libraries && llvm22
// RUN: amd_needs amd-phi-values gfx1100 %s
// AMD-NOT: v_dual_mov_b32 v{{[0-9]+}}, 1 :: v_dual_mov_b32 v{{[0-9]+}}, 1
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    long n = in[0] + 3; int t = i & 7;
    for (long o = 0; o < n; o++) {
        int p0[2], p1[2]; p0[0] = 0; p1[0] = 0;
        for (long j = 0; j < 2; j++) {
            long v = t + j; int f = 1;
            if (v != 0) { long l = v - 1; if (l >= n) break; f = in[l + 1]; }
            p0[j] = f; p1[j] = 1;
        }
        out[i] = p0[0]; out[i + 256] = p1[0];
    }
}
