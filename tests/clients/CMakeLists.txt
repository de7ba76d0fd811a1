add_library(client_stage STATIC stage.c transcript.c)
target_link_libraries(client_stage PUBLIC harness test_support)
add_dependencies(client_stage scene_server)

foreach(suite client_library client_play client_transcripts)
    sightline_test(test_${suite} LINKS client_stage)
endforeach()

# Prints a transcript like transcripts/play.txt. Add a file rather than replace one that a release has.
add_executable(record_transcript record_transcript.c)
target_link_libraries(record_transcript PRIVATE client_stage)

add_subdirectory(${PROJECT_SOURCE_DIR}/clients/c/examples examples)

sightline_fuzzer(fuzz_client_library LINKS sightline_client)
