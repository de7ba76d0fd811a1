# Checks that run in real time, and so are not in ctest. tests/deep/ runs their short forms.
add_executable(fault_check main.c crash.c crash_players.c hostile.c pause.c rig.c soak.c
                           token_storm.c)
target_link_libraries(fault_check PRIVATE bots harness test_intents token_signing tokens
                                          PkgConfig::sqlite)
set_target_properties(fault_check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(fault_check scene_server)
