// Private arrays that are zero but for a part. Intel's CPU runtime drops such a fill, whether Clang
// wrote it or the runtime makes it from a loop, unless the start of the array's life is marked.
typedef struct { long place; int count; } Entry;
typedef struct { uint words[6]; } Block;

kernel void k(global uint *out, global const uint *in)
{
    uint n = in[get_global_id(0)];
    uint first[6] = {in[1]};
    Entry entries[3] = {{in[1], 1}};
    Block block = {{in[1]}};
    uint last[16] = {0};
    last[15] = n;
    uint looped[100];
    looped[0] = in[1];
    for (int i = 1; i < 100; i++)
        looped[i] = 0;
    out[get_global_id(0)] = first[n % 6] + 3 * entries[n % 3].place + 5 * block.words[n / 8 % 6] +
                            7 * last[n % 16] + 11 * looped[n % 100];
}
