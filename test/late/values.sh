# Late constants give the values of an ordinary build with -D, in every type and spelling.
cat >k.cl <<'END'
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global uint *out, global const uint *in)
{
    uint id = get_global_id(0), sum = 0;
    for (uint i = 0; i < N; i++)
        sum += in[(id + i) % 4096] / (N + 1);
    for (int y = -C; y <= C; y++)
        for (int x = 0; x < S % 8; x++)
            sum = sum * 3 + in[id + (x + y & 255)];
    out[id] = sum + as_uint((float)F) + (int)C * 3 + (int)S * 5 + (uint)((long)L >> 31);
    out[id + 256] = as_uint2((double)D).x ^ as_uint2((double)D).y ^ (uint)((ulong)U >> 40);
}
END
late='--late=N:uint=3 --late=F:float=0.5f --late=C:char=-1 --late=S:ushort=1 --late=L:long=0
      --late=D:double=0 --late=U:ulong=0'
defaults='-DN=3 -DF=0.5f -DC=-1 -DS=1 -DL=0 -DD=0 -DU=0'
clpipe --strict $late k.cl --emit="$form" -o k.clb
while read -r options; do
    sum=$(HOST_OPTIONS="$defaults $options -w" sum_of k.cl)
    HOST_OPTIONS=$options loads_as miss "$sum" k.clb
done <<'END'

-DN=4096
-D N=0x10u -DF=-1.5e-3F -DC=-128 -DS=0177777 -DL=-9223372036854775807L -DD=0.1 -DU=0xFEDCBA9876543210ul
-DN=9 -DN=(010) -DF=0x1.8p+1f -DD=0.1f -DL=+5000000000 -DC
-DF=3 -DD=-.25E+2 -DN=0 -DC=2 -DS=5
-DN=16 -DC=3 -DS=6 -DL=-0x80000000 -DU=-1ul -DF=-1u -DD=-037777777777
-DN=17 -DC=0 -DS=0
END
# The cache knows a value however it is spelled.
HOST_OPTIONS=-DN=0x1000U loads_as hit "$(HOST_OPTIONS="$defaults -DN=4096 -w" sum_of k.cl)" k.clb
