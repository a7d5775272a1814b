# Builds and installs the library for Windows, and the embedded example against that.
toolchain="--toolchain=$tests/../cmake/mingw-w64.cmake"
cmake -S "$tests/.." -B made -G Ninja "$toolchain" -DCLPIPE_COMPILER=OFF -DCLPIPE_TESTS=ON \
    -DCLPIPE_WERROR=ON -DCMAKE_C_FLAGS_RELEASE=-O1 -DCMAKE_BUILD_TYPE=Release
cmake --build made
cmake --install made --prefix prefix
cmake -S "$tests/../examples/embedded" -B example -G Ninja "$toolchain" -DCMAKE_PREFIX_PATH="$PWD/prefix"
cmake --build example

x86_64-w64-mingw32-objdump -p prefix/bin/clpipe.dll >tables
sed -n 's/.*DLL Name: //p' tables | sort | xargs | grep -ix 'advapi32.dll kernel32.dll msvcrt.dll'
sed -n '/Ordinal\/Name Pointer/,/^$/s/^\s*\[ *[0-9].* //p' tables >exports
grep -x clpipe_load_file exports
not grep -v '^clpipe_' exports
