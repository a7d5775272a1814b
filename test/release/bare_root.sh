# bare_root.sh [--sample]: what scripts/test-bare-roots runs in a root, whose /given has the release.
#
# The archive first compiles with no package added. Then come Python for the wheel, and last PoCL,
# which brings OpenCL's loader. Only root can write to the archive's folder, and another user runs it.
set -euo pipefail
source /given/helpers.sh
installed='/opt/a folder'
kernels=$installed/share/doc/clpipe/kernels

as_user() {
    HOME=/tmp/work setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"
}

add_packages() {
    DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "$@" >/dev/null
}

lacks_loader() {
    ldconfig -p >libraries
    not grep -E 'libOpenCL|libLLVM' libraries
}

# compile_all FOLDER ARG...: each of darktable's programs gives a file there.
compile_all() {
    as_user clpipe --strict -w -O2 --out-dir="$1" "${@:2}"
    local made=$(find "$1" -type f -size +0 | wc -l)
    echo "darktable, $1: $made of ${#programs[@]}"
    [[ $made == "${#programs[@]}" ]]
}

# compile_without_images GPU: for one that has no hardware for images. A program that uses them is
# refused for that reason, and then each of its kernels that takes none must compile.
compile_without_images() {
    local command=(as_user clpipe --strict -w -O2 -I/given/darktable --emit=hsaco --arch="$1"
        --out-dir="made/$1")
    local whole=0 made=0 all=0 names
    for program in "${programs[@]}"; do
        clpipe inspect "made/spirv/$(basename "$program" .cl).spv" >listing
        all=$((all + $(grep -c '^  kernel ' listing)))
        mapfile -t names < <(sed -nE '/image[123]d/d; s/^  kernel +([^(]+)\(.*/\1/p' listing)
        made=$((made + ${#names[@]}))
        if "${command[@]}" "$program" 2>refusal; then
            whole=$((whole + 1))
            continue
        fi
        grep -qF "not supported for $1: images." refusal || { cat refusal && false; }
        ((${#names[@]} == 0)) || "${command[@]}" "$program" "${names[@]/#/--kernel=}"
    done
    echo "darktable, made/$1: $whole of ${#programs[@]} whole, and $made of $all kernels." \
        "SKIP: the others take images, which $1 lacks"
    ((made > 0))
}

compile_darktable() {
    mapfile -t programs < <(sed -nE 's|^([^# ]+\.cl)\s.*|/given/darktable/\1|p' \
        /given/darktable/programs.conf)
    [[ ${1:-} != --sample ]] || programs=(/given/darktable/{bilateral,bspline,soften}.cl)
    local sources=(-I/given/darktable "${programs[@]}")
    for form in spirv spir opencl-c ptx; do
        compile_all made/$form --emit=$form "${sources[@]}"
    done
    compile_all made/gfx1201 --emit=hsaco --arch=gfx1201 "${sources[@]}"
    compile_without_images gfx942
    compile_all made/from-spirv --emit=opencl-c made/spirv/*.spv
    find made -type f | LC_ALL=C sort | xargs sha256sum >sums
}

# runs_saxpy COMMAND FILE
runs_saxpy() {
    says '1 3 5 7 9 11 13 15' as_user "$1" run "$2" saxpy --global=8 float=2 in:float:8=iota \
        inout:float:8=1
    echo "$1 runs $2: $(grep '^load' messages)"
}

install -d -o nobody /tmp/work
cd /tmp/work
mkdir "$installed"
tar -xf /given/clpipe.tar -C "$installed" --strip-components=1
ln -s "$installed/bin/clpipe" /usr/bin

lacks_loader
compile_darktable "$@"
as_user clpipe --strict --strip "$kernels/saxpy.cl" -o saxpy.clb
as_user clpipe --strict "$kernels/saxpy.cl" -o saxpy.spv
as_user clpipe --strict saxpy.spv -o from_spirv.bc
fails 1 ocl-icd-libopencl1 as_user clpipe devices

# The wheel has to do without the archive's command.
rm /usr/bin/clpipe
add_packages python3-venv
lacks_loader
as_user python3 -m venv venv
as_user venv/bin/pip install -q --no-index /given/*.whl
as_user venv/bin/python -c 'import clpipe, pathlib, sys
bundle = clpipe.compile(pathlib.Path(sys.argv[1]), "--strict", "--strip", "--arch=gfx1201")
pathlib.Path("wheel.clb").write_bytes(bundle)' "$kernels/saxpy.cl"
says gfx1201 as_user venv/bin/clpipe inspect wheel.clb
as_user venv/bin/pip install -q --no-index --target=target /given/*.whl
as_user env PYTHONPATH=target python3 -c 'import clpipe; assert clpipe.compile("kernel void k() {}")'

add_packages pocl-opencl-icd python3-pyopencl
for file in saxpy.clb saxpy.spv from_spirv.bc; do
    runs_saxpy "$installed/bin/clpipe" $file
done
runs_saxpy venv/bin/clpipe wheel.clb
# PyOpenCL is Debian's.
says '[1. 3. 5. 7.]' as_user env PYTHONPATH=/usr/lib/python3/dist-packages venv/bin/python \
    "$installed/share/doc/clpipe/examples/python/saxpy.py"
echo "The wheel's module runs saxpy.py"
