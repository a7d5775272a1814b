// The 3-vectors of constant data are written without their padding.
// Right: 8939cc50
// RUN: ptx_needs nvptx-vector-padding %s
// PTX: directions$[64] = {0, 0, 128, 63, 0, 0, 0, 64, 0, 0, 64, 64, 0, 0, 0, 0, 0, 0, 128, 64,
// PTX: rows$[192] = {1, 2, 3, 0, 4, 0, 0, 0, 5, 0, 6, 0, 7, 0, 0, 0, 8,
typedef struct { uchar3 small; uint after; short3 pair[2]; ulong3 large; uchar last; } Row;
constant float3 directions[4] = {(float3)(1, 2, 3), (float3)(4, 5, 6), (float3)0, (float3)(7, 8, 9)};
constant Row rows[2] = {
    {(uchar3)(1, 2, 3), 4, {(short3)(5, 6, 7), (short3)(8, 9, 10)}, (ulong3)(11, 12, 13), 14},
    {(uchar3)(21, 22, 23), 24, {(short3)(25, 26, 27)}, (ulong3)(31, 32, 33), 34},
};

kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    const int3 own[3] = {(int3)(41, 42, 43), (int3)(44, 45, 46), (int3)(47, 48, 49)};
    float3 d = directions[i & 3];
    constant Row *row = rows + (i & 1);
    out[i] = (uint)(d.x + 100 * d.y + 10000 * d.z);
    out[i + 256] = row->small.z + 100 * row->after + 10000 * row->pair[i >> 1 & 1].y;
    out[i + 512] = row->large.z + 100 * row->last + 10000 * own[i % 3].x;
}
