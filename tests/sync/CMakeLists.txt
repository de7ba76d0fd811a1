add_library(sync_viewers STATIC viewers.c truth.c drill.c)
target_link_libraries(sync_viewers PUBLIC sync mirror world_stage)
target_include_directories(sync_viewers PUBLIC ../world)

sightline_test(test_sync_random SOURCES ../world/random_commands.c LINKS sync_viewers)
foreach(suite movement_model mirror sync_stalls sync_crowds sync_extremes)
    sightline_test(test_${suite} LINKS sync_viewers)
endforeach()

sightline_fuzzer(fuzz_mirror LINKS mirror)
