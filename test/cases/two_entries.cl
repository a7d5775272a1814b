// Loops with two entries, by goto and by Duff's device. Rusticl hangs in one, and gets the other wrong.
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0), x = in[i], rounds = 0;
    if (in[i + 256] & 1)
        goto second;
first:
    x = x * 5 + 1;
    if (++rounds > 9)
        goto done;
second:
    x ^= x >> 3;
    if (x & 2)
        goto first;
    if (++rounds < 7)
        goto second;
done:
    rounds = (in[i] >> 8 & 7) + 1;
    switch (in[i] >> 4 & 3) {
    case 0:
        do {
            x = x * 3 + 1;
        case 3:
            x ^= x << 7;
        case 2:
            x += i;
        case 1:
            x ^= x >> 5;
        } while (--rounds);
    }
    out[i] = x;
}
