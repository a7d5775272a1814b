# The programs that wine.test runs. They lie beside clpipe.dll.
foreach(name bundle build_options flatten literal system text)
  add_executable(test_${name} ../unit/${name}.c)
  target_include_directories(test_${name} PRIVATE ../unit/stand_in)
  target_link_libraries(test_${name} PRIVATE clpipe_base)
  target_compile_definitions(test_${name} PRIVATE TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}/..")
endforeach()

add_executable(load load.c ../host/host.c)
target_include_directories(load PRIVATE ../host)
target_link_libraries(load PRIVATE clpipe::runtime_shared -municode -static pthread)

add_library(mock_loader SHARED ../host/mock_loader.c ../host/mock.c)
target_include_directories(mock_loader SYSTEM PRIVATE ${OpenCL_INCLUDE_DIR})
set_target_properties(mock_loader PROPERTIES PREFIX "" OUTPUT_NAME OpenCL
  RUNTIME_OUTPUT_DIRECTORY mock ARCHIVE_OUTPUT_DIRECTORY mock)
