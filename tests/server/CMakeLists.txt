# Tests of a running scene_server, over real sockets and in lock-step.

# Shared with the checks in tests/faults.
add_library(test_intents STATIC intents.c)
target_include_directories(test_intents PUBLIC .)
target_link_libraries(test_intents PUBLIC client)

add_library(server_stage STATIC stage.c)
target_link_libraries(server_stage PUBLIC file_testing session test_intents)
add_dependencies(server_stage scene_server)

foreach(suite accounts admin bad_input crowds intents limits proxy recording restart trouble)
    sightline_test(test_server_${suite} LINKS server_stage)
endforeach()
sightline_test(test_sessions LINKS client session store_testing fake_disk)
sightline_test(test_token_bucket LINKS session)
target_include_directories(test_token_bucket PRIVATE ${PROJECT_SOURCE_DIR}/server/session)

add_library(token_signing STATIC token_signing.c)
target_include_directories(token_signing PUBLIC .)
target_link_libraries(token_signing PUBLIC common PkgConfig::crypto PRIVATE PkgConfig::sodium)
sightline_test(test_tokens THREADS LINKS file_testing proto tokens token_signing)
sightline_test(test_server_tokens LINKS server_stage token_signing)

sightline_fuzzer(fuzz_admin_body LINKS admin)
sightline_fuzzer(fuzz_client_bytes LINKS session)
sightline_fuzzer(fuzz_token LINKS proto tokens token_signing)

add_executable(record_sample_journal record_sample_journal.c ../world/random_commands.c)
target_link_libraries(record_sample_journal PRIVATE world_stage store)
