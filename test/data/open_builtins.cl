// Builtins whose results OpenCL leaves open for these operands, and others at the ends of their
// ranges. A build for the device must give what the driver gives from source.
#define MIX(value) (sum = sum * 31 + (uint)(value))
#define REAL(i) as_float(in[i] % 3 ? EDGES[in[i] / 3 % 8] : as_uint((int)in[i] * 0x1p-15f))

constant uint EDGES[] = {0x7fc00000, 0,          0x80000000, 0x7f800000,
                         0xff800000, 0x437e8000, 0xbf000000, 0x40200000};

kernel void integers(global uint *out, global const uint *in)
{
    int id = get_global_id(0), a = in[id], b = in[id + 1], c = in[id + 2];
    uint sum = 0;
    MIX(mul24(a, b));
    MIX(mad24(a, 0x1800001, c));
    MIX(mad24((uint)a, (uint)b, (uint)c));
    MIX(mad24((int3)(a, b, c), (int3)(c, a, b), (int3)a).z);
    MIX(clamp(a, b, c));
    MIX(clamp((uint4)a, (uint)b, (uint)c).y);
    MIX(min((char)a, (char)b) + max((ushort2)a, (ushort)c).y);
    MIX(abs((char)a) + abs(b) + select(a, b, c & 1) + select((int2)a, (int2)b, (int2)c).x);
    MIX(convert_uchar_sat(a >> 22) + convert_char_sat((uint)b >> 23) + convert_uint_sat(c));
    MIX(convert_short_sat(a >> 14) + convert_int_sat((uint)b) + convert_long((char)c));
    out[id] = sum;
}

kernel void reals(global uint *out, global const uint *in)
{
    int id = get_global_id(0);
    float a = REAL(id), b = REAL(id + 1), c = REAL(id + 2);
    uint sum = 0;
    MIX(as_uint(min(a, b)));
    MIX(as_uint(max((float4)a, c).y));
    MIX(as_uint(clamp(a, b, c)));
    MIX(convert_uchar_sat_rte(a) + convert_char_sat(b) * 256);
    MIX(convert_short_sat_rtn(a) + convert_ushort2_sat_rtp((float2)c).y);
    out[id] = sum;
}
