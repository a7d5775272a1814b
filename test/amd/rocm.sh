# ROCm's real driver, with no GPU. The mock answers as that does, to give its profile.
export CLPIPE_CACHE=0 MOCK_PLATFORM='AMD Accelerated Parallel Processing' MOCK_DEVICE=gfx906
export MOCK_VERSION='OpenCL 2.1 ' MOCK_EXTENSIONS='cl_khr_fp64 cl_khr_fp16 cl_khr_gl_sharing cl_khr_3d_image_writes cl_khr_byte_addressable_store cl_amd_device_attribute_query cl_amd_media_ops cl_amd_media_ops2 cl_khr_image2d_from_buffer cl_khr_subgroups cl_khr_depth_images cl_amd_copy_buffer_p2p cl_amd_assembly_program'
kernels() { amd_offline gfx906 "$@" | sed '$d' | sort | grep .; }

# The profile defines the macros that the driver does.
for macro in $MOCK_EXTENSIONS __AMD__ __AMDGPU__ __AMDGCN__ __SPIR__ __GNUC__ $hints __ENDIAN_LITTLE__; do
  printf '#ifdef %s\nkernel void has_%s(void) {}\n#endif\n' $macro $macro
done >macros.cl
echo '#define JOIN(a, b, c) a##b##c' >>macros.cl
echo '#define NAME(a, b) JOIN(versions_, a, b)' >>macros.cl
echo 'kernel void NAME(__OPENCL_VERSION__, __OPENCL_C_VERSION__)(void) {}' >>macros.cl
for options in '' -cl-std=CL2.0; do
  HOST_OPTIONS=$options kernels macros.cl >theirs
  (use_mock; clpipe --strict $rocm --device=0 $options macros.cl -o macros.hsaco)
  kernels macros.hsaco | diff theirs -
done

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
