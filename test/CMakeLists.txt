find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON) # so that the host programs can be copied into another tree

# The tree whose programs are tested. scripts/test-archive names an unpacked archive.
if(NOT CLPIPE_TESTED)
  set(CLPIPE_TESTED ${PROJECT_BINARY_DIR})
endif()

# Host programs. Each is built twice: on libclpipe, and as NAME-plain on OpenCL alone.
add_library(test_host STATIC host/host.c host/workloads.c)
target_include_directories(test_host PUBLIC host)
target_link_libraries(test_host PUBLIC ${OpenCL_LIBRARY} m)
foreach(name amd_offline checksums references)
  add_executable(${name} host/${name}.c host/load_library.c)
  target_link_libraries(${name} PRIVATE test_host clpipe::runtime)
  add_executable(${name}-plain host/${name}.c host/load_plain.c)
  target_link_libraries(${name}-plain PRIVATE test_host)
endforeach()
target_sources(amd_offline PRIVATE host/amd_devices.c)
target_sources(amd_offline-plain PRIVATE host/amd_devices.c)

foreach(name images loads outputs)
  add_executable(${name} host/${name}.c host/load_library.c)
  target_link_libraries(${name} PRIVATE test_host clpipe::runtime)
endforeach()
add_executable(compiles host/compiles.c)
target_link_libraries(compiles PRIVATE test_host clpipe::runtime Threads::Threads)
add_executable(compiles-shared host/compiles.c)
target_link_libraries(compiles-shared PRIVATE test_host clpipe::runtime_shared Threads::Threads)
add_executable(join_copies host/join_copies.c)
target_link_libraries(join_copies PRIVATE test_host clpipe_base)
add_executable(launches host/launches.c host/load_plain.c)
target_link_libraries(launches PRIVATE test_host Threads::Threads)
add_executable(il_calls host/il_calls.c)
target_link_libraries(il_calls PRIVATE test_host)
add_executable(link_calls host/link_calls.c)
target_link_libraries(link_calls PRIVATE test_host)
add_executable(objects host/objects.c)
target_link_libraries(objects PRIVATE test_host)
add_executable(program_calls host/program_calls.c)
target_link_libraries(program_calls PRIVATE test_host Threads::Threads)
add_executable(vendor_calls host/vendor_calls.c)
target_link_libraries(vendor_calls PRIVATE test_host)
add_executable(reopens host/reopens.c)
target_link_libraries(reopens PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_executable(scarce_memory host/scarce_memory.c)
target_link_libraries(scarce_memory PRIVATE test_host ${CMAKE_DL_LIBS})
add_executable(scarce_library host/scarce_library.c)
target_link_libraries(scarce_library PRIVATE test_host clpipe::runtime Threads::Threads)
target_link_options(scarce_library PRIVATE
  LINKER:--wrap=calloc,--wrap=malloc,--wrap=realloc,--wrap=free)
add_library(faults MODULE host/faults.c)
target_compile_options(faults PRIVATE -fno-sanitize=all) # any program may have it preloaded
add_library(amd_devices MODULE host/amd_devices.c)
target_link_libraries(amd_devices PRIVATE ${OpenCL_LIBRARY} ${CMAKE_DL_LIBS})
add_library(spy MODULE host/spy.c)
add_library(mock MODULE host/mock.c)
add_library(unload_plugin MODULE host/unload_plugin.c)
target_link_libraries(unload_plugin PRIVATE clpipe::runtime)
add_executable(unload host/unload.c)
target_link_libraries(unload PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(amd_devices faults spy mock unload_plugin PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

if(CLPIPE_SANITIZE STREQUAL address) # the fuzzers steer by which of its branches they reach
  target_compile_options(clpipe_base PRIVATE -fsanitize=fuzzer-no-link)
endif()
foreach(name bundle entry includes launches)
  add_library(fuzz_${name}_code OBJECT fuzz/${name}.c)
  target_link_libraries(fuzz_${name}_code PUBLIC clpipe_base)
  if(CLPIPE_SANITIZE STREQUAL address)
    add_executable(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_${name}_code clpipe_base -fsanitize=fuzzer)
  endif()
endforeach()

foreach(name bitcode bundle build_options flatten literal map posix system text)
  add_executable(test_${name} unit/${name}.c)
  target_link_libraries(test_${name} PRIVATE clpipe_base PkgConfig::cmocka)
  target_compile_definitions(test_${name} PRIVATE TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  add_test(NAME unit.${name} COMMAND test_${name})
endforeach()

foreach(name choice compile_key copies)
  add_executable(test_${name} unit/${name}.c)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
  target_link_libraries(test_${name} PRIVATE clpipe::runtime PkgConfig::cmocka)
  add_test(NAME unit.${name} COMMAND test_${name})
endforeach()

# These are built from the few files of the command that they test.
set(command ${PROJECT_SOURCE_DIR}/driver)
add_executable(test_statistics unit/statistics.c ${command}/common/quantile.c
  ${command}/tune/trials/statistics.c)
add_executable(test_facts unit/facts.c ${command}/launch/sizes.c
  ${command}/tune/candidates/candidate.c ${command}/tune/candidates/change.c
  ${command}/tune/candidates/fact.c)
foreach(name statistics facts)
  target_link_libraries(test_${name} PRIVATE clpipe_common clpipe_base PkgConfig::cmocka m)
  add_test(NAME unit.${name} COMMAND test_${name})
endforeach()

if(NOT CLPIPE_COMPILER)
  return()
endif()

# Compiled here for the warnings and the linter. The lit tests build it as a user would.
add_library(example_unmodified OBJECT ../examples/unmodified/blur.c)
add_library(example OBJECT ../examples/embedded/main.c)
clpipe_add_kernels(example SOURCES ../examples/embedded/squares.cl OPTIONS --emit=spir)
target_link_libraries(example PRIVATE clpipe::runtime)
add_dependencies(example clpipe-cc)

file(GLOB lit_folders ${LLVM_BIN_DIR}/../build/utils/lit /usr/lib/llvm-*/build/utils/lit)
find_program(CLPIPE_LIT NAMES lit.py lit REQUIRED HINTS ${LLVM_BIN_DIR} ${lit_folders})
file(CONFIGURE OUTPUT lit.site.cfg.py CONTENT [[
config.build = r"@CLPIPE_TESTED@"
config.llvm_bin = r"@LLVM_BIN_DIR@"
config.llvm_major = @LLVM_MAJOR@
config.spirv_writer = "@CLPIPE_SPIRV_WRITER@"
lit_config.load_config(config, r"@CMAKE_CURRENT_SOURCE_DIR@/lit.cfg.py")
]] @ONLY)
add_test(NAME lit COMMAND Python3::Interpreter ${CLPIPE_LIT} -v --show-unsupported
  ${CMAKE_CURRENT_BINARY_DIR})

# The first two check the source. The others take a sample, or everything when CLPIPE_FULL is set.
foreach(runner stacks headers valid_spirv amd intel corpus piglit random_kernels random_launches
    random_coarsening random_data exact_values arch_macros)
  add_test(NAME ${runner} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/tools/${runner}.py)
  set_tests_properties(${runner} PROPERTIES ENVIRONMENT CLPIPE_BUILD=${CLPIPE_TESTED})
endforeach()
set_tests_properties(stacks headers PROPERTIES ENVIRONMENT CLPIPE_BUILD=${PROJECT_BINARY_DIR})
foreach(runner piglit random_kernels exact_values)
  add_test(NAME ${runner}.opencl-c
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/tools/${runner}.py --opencl-c)
  set_tests_properties(${runner}.opencl-c PROPERTIES ENVIRONMENT CLPIPE_BUILD=${CLPIPE_TESTED})
endforeach()
