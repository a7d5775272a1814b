// The optimiser merges reads that differ in their sampler, in a kernel or in its helpers.
constant sampler_t near = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;
constant sampler_t edge = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP_TO_EDGE;
constant sampler_t wrap = CLK_FILTER_NEAREST | CLK_ADDRESS_REPEAT | CLK_NORMALIZED_COORDS_TRUE;

#define KERNEL(name, ...)                                                                          \
    kernel void name(global uint *out, global const uint *in, read_only image2d_t a,               \
                     read_only image2d_t b)                                                        \
    {                                                                                              \
        uint g = get_global_id(0), c = in[get_group_id(0) + 1] >> 7;                               \
        float2 p = (float2)(g * 0.37f - 20, g % 5);                                                \
        uint4 v = 0;                                                                               \
        __VA_ARGS__;                                                                               \
        out[g] = v.x + 3 * v.w;                                                                    \
    }

uint4 fetch(read_only image2d_t image, sampler_t s, float2 p) { return read_imageui(image, s, p); }
__attribute__((noinline)) uint4 either(read_only image2d_t x, read_only image2d_t y, sampler_t s,
                                       sampler_t t, uint c, float2 p)
{
    return c & 1 ? fetch(x, s, p) : fetch(y, t, p);
}

KERNEL(branch, if (c & 1) v = read_imageui(a, edge, p); else v = read_imageui(a, near, p))
KERNEL(both, v = c & 1 ? read_imageui(a, wrap, p) : read_imageui(b, near, p))
KERNEL(helper, v = either(a, b, edge, wrap, c, p) + either(b, a, near, edge, c >> 1, p))
KERNEL(loop, for (uint i = 0; i < c % 7; i++) switch ((c + i) % 3) {
    case 0: v += fetch(a, near, p + i); break;
    case 1: v += fetch(b, edge, p + i); break;
    default: v += fetch(a, wrap, p + i);
})
