/* The sum of the differences between the four bytes of two words. */
uint differ(uint a, uint b)
{
    uint4 gaps = convert_uint4(abs_diff(as_uchar4(a), as_uchar4(b)));
#if defined(SQUARED)
    gaps *= gaps;
#elif defined(USE_SAD)
#ifdef cl_amd_media_ops
    return amd_sad(a, b, 0u);
#endif
#endif
    return gaps.x + gaps.y + gaps.z + gaps.w;
}
