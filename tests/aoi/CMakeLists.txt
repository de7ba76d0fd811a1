add_library(aoi_trial STATIC oracle.c trial.c trial_checks.c situations.c meter.c walkers.c)
target_link_libraries(aoi_trial PUBLIC aoi test_support m)

sightline_test(test_aoi_rules LINKS aoi_trial)
sightline_test(test_aoi_properties LINKS aoi_trial)
sightline_test(test_aoi_memory LINKS aoi_trial)
sightline_test(test_aoi_threads THREADS LINKS aoi_trial Threads::Threads)
if(AOI_THREADS)
    sightline_test(test_aoi_signals THREADS LINKS aoi Threads::Threads)
endif()

# This one reaches inside the library.
sightline_test(test_aoi_links
    SOURCES ${PROJECT_SOURCE_DIR}/aoi/src/links.c)
target_include_directories(test_aoi_links PRIVATE
    ${PROJECT_SOURCE_DIR}/aoi/include ${PROJECT_SOURCE_DIR}/aoi/src)
