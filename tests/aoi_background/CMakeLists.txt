sightline_test(test_aoi_background THREADS LINKS aoi_trial)
target_include_directories(test_aoi_background PRIVATE ../aoi)
