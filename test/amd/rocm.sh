# ROCm's real driver, with no GPU.
export CLPIPE_CACHE=0
kernels() { amd_offline gfx906 "$@" | sed '$d' | sort | grep .; }

# A bundle gives a program the macros that the driver defines.
for macro in cl_khr_fp64 cl_khr_fp16 cl_khr_gl_sharing cl_khr_subgroups cl_khr_depth_images \
    cl_amd_media_ops cl_amd_copy_buffer_p2p __SPIR__ FP_FAST_FMA; do
  printf '#ifdef %s\nkernel void has_%s(void) {}\n#endif\n' $macro $macro
done >macros.cl
echo 'kernel void always(void) {}' >>macros.cl
for options in '' -cl-std=CL2.0; do
  HOST_OPTIONS=$options kernels macros.cl >theirs
  clpipe --strict $rocm --arch=gfx906 $options macros.cl -o macros.clb
  kernels macros.clb | diff theirs -
done

# A program that knows the driver by its mark gets its code object.
printf '#if defined(__AMD__) && defined(cl_amd_media_ops)\nkernel void amd(void) {}\n#endif\n' >mark.cl
clpipe --strict $rocm -w --arch=gfx906 mark.cl -o mark.clb
CLPIPE_LOG=1 says ', hsaco, ' kernels mark.clb
grep -x 'amd 0' messages

# A bundle is served by its code object, and the driver's own binary loads as a bare file.
clpipe --strict $rocm --arch=gfx1030,gfx906 $tests/../kernels/saxpy.cl -o k.clb
CLPIPE_LOG=1 says ', hsaco, ' kernels k.clb
grep -x 'saxpy 3' messages
kernels $tests/../kernels/saxpy.cl own.bin
says 'saxpy 3' kernels own.bin

# It takes what it is told of whole groups: for a code object, for source, and for its own binary
# from the cache.
uniform=-cl-uniform-work-group-size
whole="-cl-std=CL2.0 $uniform"
told() {
    OPENCL_LAYERS=$spy SPY_OPTIONS=1 CLPIPE_LOG=1 says "spy: options '$1'" kernels "$2"
    occurs 1 'spy: options' messages
    grep -x 'saxpy 3' messages
}
cp "$tests/../kernels/saxpy.cl" k.cl
while IFS='|' read -r options wanted; do
    for file in k.hsaco k.clb; do
        clpipe --strict $rocm --arch=gfx906 $options k.cl -o $file
        told "$wanted" $file
    done
done <<END
-cl-std=CL1.2|$whole
-cl-std=CL1.2 $uniform|$whole
-cl-std=CL2.0|
$whole|$whole
END
clpipe --strict $uniform --emit=source k.cl -o source.clb
told -cl-std=CL1.2 source.clb
told "$whole" own.bin
clpipe --strict $rocm --arch=gfx906 k.cl -o k.hsaco
OPENCL_LAYERS=$spy SPY_OPTIONS=1 says "spy: options '$whole'" \
    clpipe exec -- amd_offline-plain gfx906 k.hsaco

export CLPIPE_CACHE=1
while IFS='|' read -r options wanted; do
    HOST_OPTIONS=$options told "$options" k.cl
    HOST_OPTIONS=$options told "$wanted" k.cl
    grep ': hit' messages
done <<END
|$whole
-cl-std=CL1.2 -DN=1|-DN=1 $whole
-cl-std=CL2.0|-cl-std=CL2.0
$whole|$whole
END
