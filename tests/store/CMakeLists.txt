add_library(store_testing STATIC store_testing.c)
target_link_libraries(store_testing PUBLIC store file_testing PkgConfig::sqlite)

sightline_test(test_store LINKS store_testing)
sightline_test(test_store_files LINKS store_testing)
sightline_test(test_store_faults SOURCES fake_disk.c LINKS store_testing Threads::Threads)
sightline_test(test_journal LINKS store file_testing PkgConfig::xxhash)

# Shared with the tests of the running server.
add_library(file_testing STATIC file_testing.c)
target_include_directories(file_testing PUBLIC .)
target_link_libraries(file_testing PUBLIC test_support harness PRIVATE PkgConfig::sqlite)
