# Each assumption stops holding after tuning, and the results stay those of a plain run.
cp "$tests/data/guarded.cl" k.cl
memory='buffer a 8192
buffer b 8192
buffer whole 16384
sub low whole 0 8192
sub middle whole 32 8192
sub high whole 8192 8192
host first 0 8192
host overlapping 32 8192
host last 8192 8192'

# gives_plain GUARDED MISSED LINE...: the script's launches have those counts, and the plain results.
gives_plain() {
    printf '%s\n' "$memory" "${@:3}" >script
    launches k.cl script "${threads:-1}" >plain
    clpipe exec --strict --bundles=tuned -- launches k.cl script "${threads:-1}" 2>summary | diff plain -
    grep "guarded launches $1, misses $2\$" summary
}

printf '%s\n' "$memory" 'k 64/8 a b 1' >script
clpipe tune --budget=0 -- launches k.cl script >report
for fact in noalias one=1 global=64 global-offset=0 local=8,1,1; do
    grep -e "--assume=$fact" report
done
grep 'write restrict on out, in' report
grep -F 'reqd_work_group_size(8,1,1)' report

gives_plain 2 0 'k 64/8 a b 1' 'k 64/8 b a 1'
gives_plain 2 0 'k 64/8 low high 1' 'k 64/8 first last 1'
gives_plain 0 1 'k 64/8 a a 1'
gives_plain 0 3 'k 64/8 middle low 1' 'k 64/8 whole low 1' 'k 64/8 middle whole 1'
gives_plain 0 1 'k 64/8 overlapping first 1'
gives_plain 0 1 'k 64/8 a b 2'
gives_plain 0 4 'k 128/8 a b 1' 'k 64/16 a b 1' 'k 64,1/8,1 a b 1' 'k 32/8 a b 1'
gives_plain 0 1 'k 64/8+8 a b 1'
# Arguments stay set from launch to launch, and in a clone.
gives_plain 3 2 'k 64/8 a b 2' 'k 64/8 - - 1' clone 'k 64/8' 'k 64/8 b' 'k 64/8 - a'
# Errors are the driver's own.
gives_plain 1 1 'k 64/8 a b' 'k 64/7 a b 1' 'k 64/8 a b 1,1' 'k 64/8 a b 1'
threads=4 gives_plain 404 4 'k 64/8 a b 1' 'again 100' 'k 64/8 a a 1'

# With other source or options, the application runs as it would have.
HOST_OPTIONS=-DOTHER gives_plain 0 0 'k 64/8 a b 1'
grep 'no program matched' summary
sed -i 's/12345/54321/' k.cl
gives_plain 0 0 'k 64/8 a b 1'
