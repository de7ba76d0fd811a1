foreach(suite file_forms table movement_log map_shapes map_formats problems ground demo_world
              walls late_tables output_file)
    sightline_test(test_${suite} SOURCES folder.c LINKS content formats)
endforeach()

foreach(reader tables movement_log map)
    sightline_fuzzer(fuzz_${reader} LINKS content formats)
    target_include_directories(fuzz_${reader} PRIVATE ${PROJECT_SOURCE_DIR}/server/content)
endforeach()

# For tests/deep/large_inputs.sh.
add_executable(log_cost log_cost.c)
target_link_libraries(log_cost PRIVATE formats)
