# Holds `clpipe inspect` to what real loads take.

cat >k.cl <<'END'
kernel void k(global uint *out, global const uint *in)
{
    uint value = N + L;
#if TESTS == 1
#ifdef cl_khr_fp16
    value += 16;
#endif
#elif TESTS == 2
#ifdef __x86_64__
    value += 64;
#endif
#endif
    out[get_global_id(0)] = value;
}
END

# write_bundles FLAG...: the flags are those of one more variant, such as an --arch.
write_bundles() {
    local variants=(--variant=-DN=1 --variant='-DN=1 -cl-fast-relaxed-math' --variant='-DN=2 -DTESTS=1'
        --variant='-DN=2 -DTESTS=2' --variant="-DN=1 -DTUNED $*")
    clpipe --strict -w k.cl "${variants[@]}" --late=L:int=0 -o open.clb
    clpipe --strict -w k.cl "${variants[@]}" -DL=0 --strip -o closed.clb
}

# foretells BUNDLE OPTIONS: with the device and with its profile, inspect names the image that a load
# takes, or says that there is none if the load fails. The answer is added to the file `answers`.
foretells() {
    local taken=none status=1
    if HOST_OPTIONS=$2 CLPIPE_CACHE=0 loads file "$1" >load 2>load.log; then
        taken=$(cut -d' ' -f3 load)
        status=0
    fi
    fails $status gets clpipe inspect "$1" --device=0 $2
    grep -v '^=== Rusticl warning' messages >of_device
    OCL_ICD_VENDORS=$PWD/no_drivers fails $status gets clpipe inspect "$1" --profile=device.json $2
    diff of_device messages
    [ $status = 1 ] || grep "^image $taken: " messages
    echo "$1 $2: $(sed -n 's/^image [0-9]*: \([^,]*\),.*/\1/p' messages)" >>answers
}

# foretells_all: that, over both bundles and several options.
foretells_all() {
    mkdir -p no_drivers
    clpipe devices --json >device.json
    : >answers
    for bundle in open.clb closed.clb; do
        for options in '' '-DN=1 -cl-fast-relaxed-math' '-DN=1 -DL=5' '-DN=2 -DTESTS=1' \
            '-DN=2 -DTESTS=2' '-DN=1 -DTUNED' -DN=3; do
            foretells $bundle "$options"
        done
    done
    grep -x 'open.clb -DN=3: source' answers
    grep -x 'closed.clb -DN=3: ' answers
}
