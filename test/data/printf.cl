kernel void k(global uint *out)
{
    *out = printf("%d %5.2f %s %c %lu %#x %hhd 100%%\n", -7, 1.5f, "text", 'c', 1UL << 40, 255u, (char)-3);
    printf("%v4hld %.1v2hlf %v2hhu %v2ld\n", (int4)(1, -2, 3, 4), (float2)(0.5f, 2), (uchar2)(200, 1), (long2)(-1, 5));
    printf("plain\n");
}
