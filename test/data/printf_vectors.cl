kernel void k(global uint *out, global const uint *in)
{
    if (get_global_id(0))
        return;
    printf("%v2hhd %v4hhd %v2hd\n", (char2)(1, -2), (char4)(1, 2, -3, 4), (short2)(-1, 2));
    printf("%d%% %02v2hhx %s %v2hu\n", 7, (char2)(-1, 2), "and", (ushort2)(65535, 2));
    printf("%v4hd %v8hhd %v2hld\n", (short4)(1, 2, 3, 4), (char8)(5), (int2)(1, 2));
}
