// Reads with every kind of sampler, writes, and queries, for each type of texel.
#define FLAGS(coordinates, addressing, filter) \
    (CLK_NORMALIZED_COORDS_##coordinates | CLK_ADDRESS_##addressing | CLK_FILTER_##filter)
constant sampler_t edge = FLAGS(FALSE, CLAMP_TO_EDGE, NEAREST), border = FLAGS(FALSE, CLAMP, NEAREST);
constant sampler_t repeat = FLAGS(TRUE, REPEAT, NEAREST), mirror = FLAGS(TRUE, MIRRORED_REPEAT, NEAREST);
constant sampler_t smooth = FLAGS(TRUE, CLAMP_TO_EDGE, LINEAR);

#define KERNEL(suffix, T, last_sampler)                                                           \
    T fetch_##suffix(read_only image2d_t image, sampler_t sampler, float2 at)                     \
    {                                                                                             \
        return read_image##suffix(image, sampler, at);                                            \
    }                                                                                             \
    kernel void copy_##suffix(read_only image2d_t in, write_only image2d_t out, sampler_t given,  \
                              global T *values)                                                   \
    {                                                                                             \
        int2 at = (int2)(get_global_id(0), get_global_id(1));                                     \
        float2 wide = convert_float2(at) * 0.171f - 0.53f;                                        \
        values += 8 * (at.y * get_image_width(in) + at.x);                                        \
        values[0] = read_image##suffix(in, at);                                                   \
        values[1] = read_image##suffix(in, edge, at * 2 - 3);                                     \
        values[2] = read_image##suffix(in, border, at * 2 - 3);                                   \
        values[3] = fetch_##suffix(in, repeat, wide);                                             \
        values[4] = fetch_##suffix(in, mirror, wide);                                             \
        values[5] = fetch_##suffix(in, given, wide);                                              \
        values[6] = fetch_##suffix(in, last_sampler, wide);                                       \
        values[7] = as_##T((int4)(get_image_dim(in) + 100 * get_image_dim(out),                   \
                                  get_image_channel_order(in), get_image_channel_data_type(out))); \
        write_image##suffix(out, at, values[1] + values[0].yzwx);                                 \
    }

KERNEL(f, float4, smooth)
KERNEL(i, int4, repeat)
KERNEL(ui, uint4, mirror)
