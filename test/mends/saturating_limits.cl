// libclc 15 takes the wrong limit in sub_sat and mad_sat. It and ROCm let abs overflow, so that
// the optimiser drops the last line. in[0] is 0.
// Right: 76a830d4
// REQUIRES: rocm-libraries
// RUN: for target in --emit=ptx "$rocm --arch=gfx906 --emit=hsaco"; do
// RUN:   clpipe --strict $target %s --stop-after=builtins -o - | FileCheck %s
// RUN: done
// CHECK-NOT: {{llvm.abs.*true|ssub.with.overflow}}
// RUN: clpipe --strict --emit=ptx %s --stop-after=builtins -o - | FileCheck %s --check-prefix=OWN
// OWN-LABEL: define {{.*}} @_Z7mad_satlll(
// OWN-NOT: mul nsw i64
// OWN: mul nsw i128
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    const long edges[4] = {0, LONG_MIN, LONG_MAX, -1};
    long a = edges[i & 3] + in[0], b = edges[i >> 2 & 3], c = edges[i >> 4 & 3];
    int x = a >> 32, y = b >> 32, z = c >> 32;
    global long *wide = (global long *)out + i;
    wide[0] = sub_sat(a, b);
    wide[256] = mad_sat(a, b, c);
    wide[512] = mul_hi(a, b) ^ (abs(a) > LONG_MAX);
    out[i + 1536] = sub_sat(x, y);
    out[i + 1792] = mad_sat(x, y, z);
    out[i + 2048] = abs(x) >> 31;
}
