# What the tests of other systems share.

# build_and_test TOOLCHAIN: builds the library into made/, and runs its unit tests there.
build_and_test() {
    cmake -S "$tests/.." -B made -G Ninja --toolchain="$tests/../cmake/$1.cmake" -DCLPIPE_COMMAND=OFF \
        -DCLPIPE_COMPILER=OFF -DCLPIPE_TESTS=ON -DCLPIPE_WERROR=ON -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_FLAGS_RELEASE=-O1
    cmake --build made --target system_tests
    ctest --test-dir made --output-on-failure --no-tests=error
}

# hands_over_alike FILE COMMAND...: that command, the other system's `checksums`, gives the mock the
# same bytes as this system's does. Its next load is a hit.
hands_over_alike() {
    export MOCK_KERNELS=k CLPIPE_CACHE_DIR=$PWD/cache CLPIPE_LOG=1
    OCL_ICD_VENDORS=$CLPIPE_BUILD/test/bin/libmock.so MOCK_KEEP=here CLPIPE_CACHE=0 checksums --build "$1"
    MOCK_KEEP=there says ', saved' "${@:2}" --build "$1"
    cmp here there
    says ': hit' "${@:2}" --build "$1"
    rm -r here there cache
}

# loads_alike COMMAND...: that holds for each portable form, with a late constant patched in. It also
# holds for bare SPIR-V on a device that takes none, for which the library starts the compiler.
# For a driver of Intel's it rewrites SPIR, which takes the most stack.
loads_alike() {
    echo 'kernel void k(global float *p) { *p = X; } // é' | iconv -f UTF-8 -t UTF-16 >k.cl
    clpipe --strict --strip --late=X:float k.cl -o k.clb
    export HOST_OPTIONS=-DX=-0.1f
    MOCK_IL=SPIR-V_1.2 MOCK_HIDE=clCreateProgramWithILKHR hands_over_alike k.clb "$@"
    MOCK_EXTENSIONS=cl_khr_spir MOCK_PLATFORM=Intel hands_over_alike k.clb "$@"
    hands_over_alike k.clb "$@"
    hands_over_alike k.cl "$@"
    unset HOST_OPTIONS
    clpipe --strict -DX=1 k.cl --emit=spirv -o k.spv
    hands_over_alike k.spv "$@"
}
