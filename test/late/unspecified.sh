# No late constant deletes code by way of a value that OpenCL leaves open.
source=$tests/data/unspecified.cl
values() {
    clpipe run --strict "$1" k --global=64 --local=16 out:uint:8192 in:uint:64=random int=0 \
        "int=$n" "int=$m" "float=$f" "float=$g" "${@:2}" | grep -o 'checksum.*'
}

clpipe --strict -w "$source" -DLATE --late={N,M}:int --late={F,G}:float --emit=spirv -o k.clb
while read -r n m f g; do
    values "$source" -DREFERENCE >expected
    values k.clb -DN="$n" -DM="$m" -DF="$f" -DG="$g" | diff expected -
    # Outside a bundle the defaults are put in at once, and our optimiser sees them.
    clpipe --strict -w "$source" -DLATE --late="N:int=$n" --late="M:int=$m" --late="F:float=$f" \
        --late="G:float=$g" -o k.spv
    values k.spv | diff expected -
done <<'END'
0 0 1e30 1e30
-2147483648 -1 -3e9 0
2147483647 -2147483648 3e9 1e-30
END
