// Values that OpenCL leaves open for some N, M, F or G, or that a driver's library computes by way of
// such a value. None decides the result, so -DREFERENCE, which computes none of them, gives the same.
#ifdef REFERENCE
#define COMPUTE(value) 0
#else
#define COMPUTE(value) (value)
#endif
#define SLOT (__LINE__ * 64 + i)
#define OPEN(value)                 \
    if (in[i ^ __LINE__ % 64] > 9) { \
        uint t = COMPUTE(value);    \
        if (t % 3 == 1 && zero)     \
            out[SLOT] = v;          \
        else                        \
            out[SLOT + zero] = 2;   \
    }
#define DEFINED(value) out[SLOT] = (value);

#ifdef LATE
#define SCALARS int n, int m, float f, float g
#else
#define SCALARS int N, int M, float F, float G
#endif

static int pick(int is_wanted, int value) { return is_wanted ? value : 5; }
static int set_only_if(int is_set, int value)
{
    int t;
    if (is_set)
        t = value;
    return pick(is_set, t);
}

kernel void k(global uint *out, global const uint *in, int zero, SCALARS)
{
    size_t i = get_global_id(0);
    uint v = in[i];
    int s = v;
    uint4 lanes = (uint4)(v, 1, 2, v * 3);
    OPEN(v / N)
    OPEN(v % N)
    OPEN(s / N)
    OPEN(N / M)
    OPEN(N % M)
    OPEN((long)s / (N + (long)M))
    OPEN(((int2)(N, s) / (int2)(M, N)).x)
    OPEN((int)F)
    OPEN((uint)F)
    OPEN((uchar)(F * G))
    OPEN((long)(F / G))
    OPEN(convert_int(F))
    OPEN(convert_uint2_rtp((float2)(F, G)).x)
    OPEN(lanes[N])
    OPEN(mul24(N, M))
    OPEN(mad24(s, 3, N))
    OPEN(clamp(s, N, M))
    OPEN(as_uint(rint(F)))
    OPEN(as_uint(floor(F * G)))
    OPEN(as_uint(exp(F * G)))
    OPEN(as_uint(fmod(F, G)))
    OPEN(ilogb(F))
    OPEN(as_uint(F * G + v))
    DEFINED(v << N)
    DEFINED(s >> N)
    DEFINED(rotate(v, (uint)N))
    DEFINED(abs(N))
    DEFINED(abs_diff(s, N))
    DEFINED(abs_diff(N, M))
    DEFINED(clz(N))
    DEFINED(shuffle(lanes, (uint2)(N)).x)
    DEFINED(set_only_if(N > 0, s))
}
