# clpipe_add_kernels(TARGET SOURCES FILE... [OPTIONS OPTION...] [ARCHITECTURES NAME...] [NAME NAME]
#                    [VARIANTS "OPTIONS"...] [VARY NAME=V1,V2...] [LATE NAME:TYPE[=DEFAULT]...]
#                    [PROFILES FILE...])
#
# Compiles the sources as one program, and embeds the bundle in TARGET. The target's code includes
# "NAME.h", and gives NAME_clb and NAME_clb_size to clpipe_load_memory. NAME is the first source's
# name without its ending, unless it is given. Relative paths start at the current source folder.
# Each item of ARCHITECTURES, VARIANTS, VARY, LATE and PROFILES is the value of an --arch, --variant,
# --vary, --late or --profile.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(clpipe_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME"
    "SOURCES;OPTIONS;ARCHITECTURES;VARIANTS;VARY;LATE;PROFILES")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: clpipe_add_kernels(TARGET SOURCES FILE... [OPTIONS ...] "
                        "[ARCHITECTURES ...] [VARIANTS ...] [VARY ...] [LATE ...] "
                        "[PROFILES ...] [NAME NAME])")
  endif()
  if(NOT arg_NAME)
    list(GET arg_SOURCES 0 first)
    get_filename_component(arg_NAME "${first}" NAME_WLE)
  endif()
  list(TRANSFORM arg_ARCHITECTURES PREPEND --arch=)
  list(TRANSFORM arg_VARIANTS PREPEND --variant=)
  list(TRANSFORM arg_VARY PREPEND --vary=)
  list(TRANSFORM arg_LATE PREPEND --late=)
  list(TRANSFORM arg_PROFILES PREPEND --profile=)
  string(MAKE_C_IDENTIFIER "${arg_NAME}_clb" symbol)

  set(command clpipe::clpipe)
  if(NOT TARGET ${command} OR CMAKE_CROSSCOMPILING)
    find_program(CLPIPE_EXECUTABLE clpipe REQUIRED)
    set(command "${CLPIPE_EXECUTABLE}")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/clpipe/${target}")
  set(output "${folder}/${arg_NAME}.c")
  file(CONFIGURE OUTPUT "${folder}/${arg_NAME}.h" @ONLY CONTENT [[
#include <stddef.h>
#ifdef __cplusplus
extern "C" {
#endif
extern const unsigned char @symbol@[];
extern const size_t @symbol@_size;
#ifdef __cplusplus
}
#endif
]])
  add_custom_command(OUTPUT "${output}"
    COMMAND ${command} ${arg_OPTIONS} ${arg_ARCHITECTURES} ${arg_VARIANTS} ${arg_VARY} ${arg_LATE}
            ${arg_PROFILES} --symbol=${symbol}
            -MF "${output}.d" --absolute-deps -o "${output}" -- ${arg_SOURCES}
    DEPENDS ${arg_SOURCES} ${command}
    DEPFILE "${output}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Compiling the kernels ${arg_NAME}"
    VERBATIM COMMAND_EXPAND_LISTS)

  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(NOT "C" IN_LIST languages)
    set_source_files_properties("${output}" PROPERTIES LANGUAGE CXX)
  endif()
  target_sources(${target} PRIVATE "${output}")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()

cmake_policy(POP)
