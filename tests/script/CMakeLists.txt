add_library(scripted_content STATIC scripted_content.c)
target_link_libraries(scripted_content PUBLIC world_sample)
target_include_directories(scripted_content PUBLIC ../world)

foreach(suite sandbox api)
    sightline_test(test_script_${suite} SOURCES handlers.c LINKS scripted_content world_stage)
endforeach()
sightline_fuzzer(fuzz_scripts LINKS scripted_content)

add_executable(script_bench script_bench.c)
target_link_libraries(script_bench PRIVATE scripted_content)
set_target_properties(script_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
