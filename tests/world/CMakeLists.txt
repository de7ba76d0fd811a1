add_library(world_sample STATIC sample_content.c invariants.c)
target_link_libraries(world_sample PUBLIC world)

add_library(world_stage STATIC stage.c)
target_link_libraries(world_stage PUBLIC world_sample test_support)

foreach(part movement paths skills monsters social players properties statuses instances logins rules)
    sightline_test(test_world_${part} LINKS world_stage)
endforeach()
sightline_test(test_world_random SOURCES random_commands.c LINKS world_stage)
sightline_test(test_world_release_runs SOURCES observation.c
               LINKS world_sample playback PkgConfig::zlib)

add_executable(instance_bench instance_bench.c)
target_link_libraries(instance_bench PRIVATE world_stage)
set_target_properties(instance_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

sightline_fuzzer(fuzz_commands LINKS world_sample)
