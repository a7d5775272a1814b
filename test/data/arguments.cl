// Unions and padded structs as a kernel's arguments, which are also changed and passed on. Every
// argument is made of the words 1, 2, 3 and so on, and those come out again with 100 added.
typedef union { struct { uint x; ulong y; } wide; uint words[4]; } Gap;
typedef union { float3 lanes; uint words[4]; } Lanes;
typedef struct { uint first; Gap gap; } Padded;
typedef struct __attribute__((packed)) { uchar tag[4]; ulong wide; } Packed;

__attribute__((noinline)) void copy(global uint *out, Gap gap, Lanes lanes)
{
    for (int i = 0; i < 4; i++) {
        out[i] = gap.words[i];
        out[i + 4] = lanes.words[i];
    }
}

kernel void k(global uint *out, uchar2 pair, Gap gap, Lanes lanes, Padded padded, Packed packed)
{
    for (uint i = get_global_id(0); i < 4; i += get_global_size(0)) {
        gap.words[i] += 100;
        lanes.words[i] += 100;
        padded.gap.words[i] += 100;
    }
    copy(out, gap, lanes);
    copy(out + 8, padded.gap, lanes);
    out[12] = padded.first;
    out[13] = packed.tag[0] + packed.wide;
    out[14] = packed.wide >> 32;
    out[15] = pair.x + 10 * pair.y;
}
