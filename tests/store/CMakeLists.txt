# These three also serve the tests of the running server.
add_library(store_testing STATIC store_testing.c)
target_link_libraries(store_testing PUBLIC store file_testing PkgConfig::pq PkgConfig::sqlite)

add_library(file_testing STATIC file_testing.c)
target_include_directories(file_testing PUBLIC .)
target_link_libraries(file_testing PUBLIC test_support harness PRIVATE PkgConfig::sqlite)

add_library(fake_disk OBJECT fake_disk.c)
target_link_libraries(fake_disk PRIVATE common Threads::Threads)

sightline_test(test_store THREADS LINKS store_testing)
sightline_test(test_store_files LINKS store_testing)
sightline_test(test_store_faults THREADS LINKS store_testing fake_disk)

# This needs a PostgreSQL server, so tests/deep/postgres.sh runs it, and test_store again.
add_executable(test_store_postgres test_store_postgres.c)
target_link_libraries(test_store_postgres PRIVATE store_testing)

sightline_test(test_journal THREADS LINKS store file_testing PkgConfig::xxhash)
sightline_fuzzer(fuzz_journal LINKS store world PkgConfig::xxhash)
target_compile_definitions(fuzz_journal PRIVATE WORLD="${CMAKE_CURRENT_SOURCE_DIR}/fixtures/world")
