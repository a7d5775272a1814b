// The ChaCha20 block function, as a hash of 16 words. Each work-item folds its block into one word.
//
//   clpipe run hash.cl hash --global=65536 in:uint:1048576=random out:uint:65536

static void quarter_round(uint *s, int a, int b, int c, int d)
{
    s[a] += s[b], s[d] = rotate(s[d] ^ s[a], 16u);
    s[c] += s[d], s[b] = rotate(s[b] ^ s[c], 12u);
    s[a] += s[b], s[d] = rotate(s[d] ^ s[a], 8u);
    s[c] += s[d], s[b] = rotate(s[b] ^ s[c], 7u);
}

kernel void hash(global const uint *blocks, global uint *digests)
{
    global const uint *block = blocks + 16 * get_global_id(0);
    uint state[16], digest = 0;

    for (int i = 0; i < 16; i++)
        state[i] = block[i];
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < 4; i++)
            quarter_round(state, i, 4 + i, 8 + i, 12 + i);
        for (int i = 0; i < 4; i++)
            quarter_round(state, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
    for (int i = 0; i < 16; i++)
        digest ^= state[i] + block[i];
    digests[get_global_id(0)] = digest;
}
