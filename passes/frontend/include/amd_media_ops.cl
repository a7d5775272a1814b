// The builtins of cl_amd_media_ops and cl_amd_media_ops2, which Clang does not declare on demand.
#pragma clang system_header
#define __BUILTIN __attribute__((overloadable, const))
#define __EACH_LENGTH(macro) macro() macro(2) macro(3) macro(4) macro(8) macro(16)
#define __OF_THREE(T, name) T __BUILTIN name(T, T, T);

#ifdef cl_amd_media_ops
#define __FIRST_SET(n)                                                                             \
    __OF_THREE(uint##n, amd_bitalign)                                                              \
    __OF_THREE(uint##n, amd_bytealign)                                                             \
    __OF_THREE(uint##n, amd_lerp)                                                                  \
    __OF_THREE(uint##n, amd_sad)                                                                   \
    __OF_THREE(uint##n, amd_sadhi)                                                                 \
    float##n __BUILTIN amd_unpack0(uint##n);                                                       \
    float##n __BUILTIN amd_unpack1(uint##n);                                                       \
    float##n __BUILTIN amd_unpack2(uint##n);                                                       \
    float##n __BUILTIN amd_unpack3(uint##n);
__EACH_LENGTH(__FIRST_SET)
uint __BUILTIN amd_pack(float4);
uint __BUILTIN amd_sad4(uint4, uint4, uint);
#undef __FIRST_SET
#endif

#ifdef cl_amd_media_ops2
#define __ORDERS(T) __OF_THREE(T, amd_min3) __OF_THREE(T, amd_median3) __OF_THREE(T, amd_max3)
#define __SECOND_SET(n)                                                                            \
    __ORDERS(int##n) __ORDERS(uint##n) __ORDERS(float##n)                                          \
    __OF_THREE(uint##n, amd_msad)                                                                  \
    __OF_THREE(uint##n, amd_sadd)                                                                  \
    __OF_THREE(uint##n, amd_sadw)                                                                  \
    __OF_THREE(uint##n, amd_bfe)                                                                   \
    int##n __BUILTIN amd_bfe(int##n, uint##n, uint##n);                                            \
    uint##n __BUILTIN amd_bfm(uint##n, uint##n);                                                   \
    ulong##n __BUILTIN amd_qsad(ulong##n, uint##n, ulong##n);                                      \
    ulong##n __BUILTIN amd_mqsad(ulong##n, uint##n, ulong##n);
__EACH_LENGTH(__SECOND_SET)
#undef __SECOND_SET
#undef __ORDERS
#endif

#undef __OF_THREE
#undef __EACH_LENGTH
#undef __BUILTIN
