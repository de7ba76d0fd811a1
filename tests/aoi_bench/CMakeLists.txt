sightline_test(test_aoi_race LINKS aoi_bench_parts)
sightline_test(test_aoi_commands LINKS aoi::aoi)
add_dependencies(test_aoi_commands aoi_bench)
