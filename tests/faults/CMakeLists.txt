# Checks that run in real time, and so are not in ctest. tests/deep/ runs their short forms.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(fault_check ${sources})
target_link_libraries(fault_check PRIVATE bots harness test_intents token_signing tokens
                                          PkgConfig::pq PkgConfig::sqlite)
target_compile_definitions(fault_check PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_target_properties(fault_check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(fault_check scene_server)
