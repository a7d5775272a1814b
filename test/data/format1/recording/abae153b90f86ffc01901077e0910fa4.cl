kernel void slow(global uint *out, read_only image2d_t from, sampler_t how, uint one)
{
    uint x = 256 * read_imagef(from, how, (int2)(get_global_id(0), 0)).x;
    for (int i = 0; i < 50000; i++)
        x /= one;
    out[get_global_id(0)] += x;
}
