# Shell functions for the lit tests.
tests=$(dirname "${BASH_SOURCE[0]}")/..

# fails STATUS TEXT COMMAND...: the command ends with that status, and its messages have that text.
fails() {
    local - wanted=$1 text=$2 status=0
    set +x # the trace of a function would count as its messages
    shift 2
    "$@" >messages 2>&1 || status=$?
    [ "$status" = "$wanted" ] && grep -qF -- "$text" messages && return
    echo "expected status $wanted and '$text', got status $status and:" >&2
    cat messages >&2
    return 1
}

# says TEXT COMMAND...: the command succeeds and prints that text.
says() {
    fails 0 "$@"
}

# not COMMAND...: the command says no. An error, such as grep's over a missing file, is not a no.
not() {
    local wanted=1 status=0
    [ "$1" != ls ] || wanted=2
    "$@" || status=$?
    [ "$status" = "$wanted" ]
}

# occurs COUNT GREP-ARG...: exactly that many lines match, and at least one.
occurs() {
    grep -c "${@:2}" | grep -x "$1"
}

valid() {
    test $# -gt 0
    for module in "$@"; do spirv-val --target-env opencl2.2 "$module"; done
}

# valid_spir [--spir2] FILE...: the bitcode has the encoding of LLVM 3.2, and this LLVM finds it valid.
valid_spir() {
    python3 "$tests/tools/spir_records.py" "$@"
    for file in "$@"; do [[ $file == --* ]] || "$opt" -passes=verify -disable-output "$file"; done
}

# gpu_builds FILE...: Intel's GPU compiler builds each SPIR-V module. Needs the feature `neo22`.
gpu_builds() {
    for module in "$@"; do
        says 'Build succeeded' "$ocloc22" compile -device skl -spirv_input -file "$module" -out_dir gpu
    done
}

# gives EXPECTED FILE: run as a case, the file gives the checksums that are listed in EXPECTED.
gives() {
    test -s "$1"
    [[ $2 != *.spv ]] || spirv-val "$2"
    checksums "$2" | cut -d' ' -f2- | diff "$1" -
}

# agree FILE...: run as cases, all files give the checksums of the first.
agree() {
    test $# -gt 1
    checksums "$1" | cut -d' ' -f2- >expected
    for file in "${@:2}"; do gives expected "$file"; done
}

# check_kernels ENDING [NAME]: kernels/, but for that one, gives the reference values in that form, with
# and without the library.
check_kernels() {
    for level in 0 2; do
        for source in "$tests"/../kernels/*.cl; do
            clpipe --strict -O$level "$source" -o "$(basename "$source" .cl).O$level$1"
        done
    done
    for source in "$tests"/../kernels/*.cl; do
        local name=$(basename "$source" .cl)
        [ "$name" != "${2:-}" ] || continue
        references test "$name" "$name".O?"$1"
        references-plain test "$name" "$name".O?"$1"
    done
}

# check_cases ENDING FLAG...: each case gives its checksum in that form.
check_cases() {
    while read -r name sum; do
        clpipe --strict -w --unroll-threshold=200 "${@:2}" "$tests/cases/$name.cl" -o "$name$1"
        says "k $sum" checksums "$name$1"
    done <"$tests/cases/checksums.txt"
    clpipe --strict "${@:2}" "$tests/cases/image_select.cl" -o "image_select$1"
    agree "$tests/cases/image_select.cl" "image_select$1"
}

# loads_as WHAT SUM FILE: the load's log line has WHAT, and the kernel gives that checksum.
loads_as() {
    CLPIPE_LOG=1 says "$1" checksums "$3"
    grep -q "k $2" messages
}

# loads_then_hits WHAT SUM FILE: as loads_as, and the next load is a hit.
loads_then_hits() {
    loads_as "$@"
    loads_as hit "${@:2}"
}

# sum_of FILE: the checksum from the driver's own build, with no library in between.
sum_of() {
    checksums-plain "$1" | cut -d' ' -f3 | grep .
}

# spellings_agree FILE: with each line of the input as options, the library and the layer give the
# driver's checksums for the source, and so does a bundle of it.
spellings_agree() {
    clpipe --strict "$1" -o spellings.clb
    while read -r line; do
        export HOST_OPTIONS=$line
        local sum=$(sum_of "$1")
        test -n "$sum"
        says "k $sum" checksums "$1" spellings.clb
        occurs 2 "k $sum" messages
        says "k $sum" clpipe exec --strict --flags=-O2 -- checksums-plain "$1"
    done
    unset HOST_OPTIONS
}

# same_under_layer: program_calls prints the same with the layer as without, and a warm run hits.
same_under_layer() {
    program_calls >plain
    for flags in --strict '--strict --flags=-O2'; do
        for start in cold warm; do
            clpipe exec $flags -- program_calls 2>summary | diff plain -
        done
        grep -E 'hits [1-9].*fallbacks 0' summary
    done
}

# darktable turns off a CPU device when it first meets it. This turns it on again.
let_darktable_use_cpu() {
    darktable-cltest >/dev/null 2>&1 || true
    sed -Ei 's/^(cldevice_v[0-9]+_[a-z0-9]+=([^ ]+ ){7})1 /\10 /' "$HOME/.config/darktable/darktablerc"
}

# large SHAPE SIZE: writes SHAPE.cl, a case in which one thing is that large.
large() {
    python3 "$tests/tools/large.py" "$1" "$2" >"$1.cl"
}

# agree_at_levels SOURCE ENDING FLAG...: in that form, each level gives the checksums of the source.
agree_at_levels() {
    for level in 0 1 2 3 s z; do clpipe --strict -O$level "${@:3}" "$1" -o "level$level$2"; done
    agree "$1" level?"$2"
}

# gives_at_levels SUM ENDING ARG...: in that form, the kernel k has that checksum at each level.
gives_at_levels() {
    for level in 0 1 2 3 s z; do
        clpipe --strict -O$level "${@:3}" -o "level$level$2"
        [[ $2 != .spv ]] || spirv-val "level$level$2"
        says "k $1" checksums "level$level$2"
    done
}

# check_pass PASS FILE FILECHECK-FLAG...: the IR meets its CHECK lines after that pass, and not before.
check_pass() {
    clpipe --strict -c --stop-after=optimise --passes="$1" "$2" -o after.ll
    FileCheck "${@:2}" --input-file=after.ll
    clpipe --strict -c --stop-after=optimise --passes= "$2" -o before.ll
    fails 1 'error: ' FileCheck "${@:2}" --input-file=before.ll
}

# amd_assembly GPU FLAG...: prints the assembly for that GPU. Needs the feature `rocm-libraries`.
amd_assembly() {
    clpipe --strict $rocm --arch="$1" --emit=hsaco -S -o - "${@:2}"
}

# needs_mend PASS PREFIX FILE FLAG...: the GPU's code meets the file's lines with that prefix. Without
# that mend it does not, or there is none.
needs_mend() {
    local pass=$1 check=(FileCheck "$3" --check-prefix="$2") status=0
    clpipe --strict -w "${@:3}" -o - | "${check[@]}"
    clpipe --strict -w "${@:3}" --disable-pass="$pass" -o - >unmended || status=$?
    [ $status != 2 ] # there is no such pass
    [ $status != 0 ] || fails 1 'error: ' "${check[@]}" --input-file=unmended
}

# ptx_needs PASS FILE FLAG...: that, for PTX.
ptx_needs() {
    needs_mend "$1" PTX "${@:2}" --emit=ptx
}

# amd_needs PASS GPU FILE FLAG...: that, for a GPU of AMD's. Needs the feature `rocm-libraries`.
amd_needs() {
    needs_mend "$1" AMD "${@:3}" $rocm --arch="$2" --emit=hsaco -S
}

# stores VALUE FILE OPTION...: the kernel k, with those options, writes that int to its one buffer.
stores() {
    says " $1 (1 int" clpipe run "${@:2}" k --global=1 out:int:1
}
