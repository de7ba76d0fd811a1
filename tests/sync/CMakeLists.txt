add_library(sync_viewers STATIC viewers.c truth.c true_values.c drill.c)
target_link_libraries(sync_viewers PUBLIC sync mirror world_stage)
target_include_directories(sync_viewers PUBLIC ../world)

sightline_test(test_sync_random SOURCES rich_content.c ../world/random_commands.c
               LINKS sync_viewers)
sightline_test(test_sync_threads THREADS LINKS sync_viewers)
foreach(suite movement_model mirror sync_stalls sync_floods sync_crowds sync_extremes)
    sightline_test(test_${suite} LINKS sync_viewers)
endforeach()

add_executable(sync_bench sync_bench.c)
target_link_libraries(sync_bench PRIVATE sync_viewers)
set_target_properties(sync_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

sightline_fuzzer(fuzz_mirror LINKS mirror)
