add_library(sync_audience STATIC audience.c truth.c drill.c)
target_link_libraries(sync_audience PUBLIC sync mirror world_stage)
target_include_directories(sync_audience PUBLIC ../world)

sightline_test(test_sync_random SOURCES ../world/random_commands.c LINKS sync_audience)
foreach(suite movement_model mirror sync_stalls sync_crowds sync_extremes)
    sightline_test(test_${suite} LINKS sync_audience)
endforeach()

sightline_fuzzer(fuzz_mirror LINKS mirror)
