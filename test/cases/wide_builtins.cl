// Builtins on vectors of 512 and 1,024 bits. From IR, PoCL before 7 garbles those on a CPU with AVX2.
kernel void k(global uint *out, global const uint *in)
{
    size_t i = get_global_id(0);
    uint16 a = vload16(i, in), b = vload16(255 - i, in);
    float16 x = convert_float16(a & 255), y = convert_float16(b & 255);
    int16 exponents;
    uint16 sum = convert_uint16(x * y + x);
    sum = sum * 3 + convert_uint16(clamp(x, 20.0f, 200.0f) + frexp(y + 1, &exponents) * 256);
    sum = sum * 3 + as_uint16(exponents) + as_uint16(isless(x, y));
    sum = sum * 3 + convert_uint16(convert_uchar16_sat_rte(x * 1.5f));
    sum = sum * 3 + shuffle2(a, b, a >> 9) + popcount(b) + select(a, b, a);
    sum = sum * 3 + convert_uint16(rotate(upsample(a, b), convert_ulong16(b)) >> 32);
    vstore16(sum + any(as_int16(a & b & a << 1 & b << 2)), i, out);
}
