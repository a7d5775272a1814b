// Feistel rounds in the manner of Blowfish. `table` holds four boxes of 256 words and 16 keys.
//
//   clpipe run blowfish.cl blowfish --global=131072 in:uint:1040=random inout:uint2:131072=iota

#ifndef ROUNDS
#define ROUNDS 32
#endif

static uint scramble(constant uint *table, uint x)
{
    uint sum = table[x >> 24] + table[256 + (x >> 16 & 255)];
    return (sum ^ table[512 + (x >> 8 & 255)]) + table[768 + (x & 255)];
}

kernel void blowfish(constant uint *table, global uint2 *blocks)
{
    uint2 block = blocks[get_global_id(0)];

#pragma unroll
    for (int round = 0; round < ROUNDS; round++) {
        uint left = block.x ^ table[1024 + round % 16];
        block = (uint2)(block.y ^ scramble(table, left), left);
    }
    blocks[get_global_id(0)] = block;
}
