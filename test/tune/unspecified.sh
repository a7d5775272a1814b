# No fact deletes code by way of a value that OpenCL leaves open, in our LLVM or in the driver's.
values() {
    clpipe run --strict "$tests/data/unspecified.cl" k --global=64 --local=16 -w out:uint:8192 \
        in:uint:64=random int=0 "int=$n" "int=$m" "float=$f" "float=$g" "$@" | grep -o 'checksum.*'
}

while read -r n m f g options; do
    values -DREFERENCE >expected
    values --assume="N=$n" --assume="M=$m" --assume="F=$f" --assume="G=$g" $options | diff expected -
done <<'END'
0 0 inf 0
-2147483648 -1 nan 1
2147483647 -2147483648 -3e9 1e30 -O1
64 -64 -inf inf -cl-finite-math-only
END

# The same through the tuner. Only the later data has sign bits, and so takes the branch.
cat >k.cl <<'END'
kernel void k(global uint *out, global const int *in, uint one, int period, float limit)
{
    size_t i = get_global_id(0);
    uint x = in[i];
    for (int j = 0; j < 5000; j++)
        x /= one;
    if (in[i] < 0 && i % 2) {
        bool is_due = x % period == 0;
        x = is_due && period > 0 ? 1 : 2;
    } else if (in[i] < 0) {
        uint most = limit;
        x = x > most && limit < 1e9f ? 3 : 4;
    }
    out[i] = x;
}
END
printf '%s\n' 'buffer out 64' 'floats in 64' 'k 64/16 out in 1 0 1.0e30' >tame
sed 's/floats/buffer/' tame >wild
says '--assume=period=0' clpipe tune --strict --budget=0 -- launches k.cl tame
launches k.cl wild >plain
clpipe exec --strict --bundles=tuned -- launches k.cl wild 2>summary | diff plain -
grep 'guarded launches 1, misses 0' summary
