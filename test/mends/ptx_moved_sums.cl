// Sums of three terms all go to the ALU, while the multiplier is idle.
// Right: d72d3249
// RUN: ptx_needs nvptx-pipes %s --arch=sm_90
// RUN: clpipe --strict --arch=sm_90 --emit=ptx --stop-after=optimise --passes='function(sroa),nvptx-balance' %s -o - | grep -F mad.lo
// PTX: min.u32 [[ONE:%r[0-9]+]], [[ONE]], 1;
// PTX-COUNT-16: mad.lo.u32 {{%r[0-9]+, %r[0-9]+}}, [[ONE]],
#define STEP(a, b, c, n) a = rotate(a + (b ^ c) + w + n, (T)(n)) + b;
#define STEPS(n) STEP(x, y, z, n) STEP(y, z, x, n + 1) STEP(z, x, y, n + 2)
#define MIX STEPS(3) STEPS(7) STEPS(11) STEPS(17) STEPS(21) STEPS(27)
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    {
        typedef uint T;
        T x = in[i], y = in[i + 1], z = in[i + 2], w = in[i + 3];
        for (uint left = x & 3; left; left--) {
            MIX
        }
        out[i] = x + y + z;
    }
    {
        typedef uint2 T;
        T x = vload2(i, in), y = vload2(i + 1, in), z = vload2(i + 2, in), w = i;
        MIX
        vstore2(x + y + z, i, out + 256);
    }
}
