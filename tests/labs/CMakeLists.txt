sightline_test(test_delay_line LINKS netsim)
sightline_test(test_behaviours LINKS bots)
sightline_test(test_audit LINKS bots testbed)
sightline_test(test_hit_ledger LINKS capacity proto)
target_include_directories(test_hit_ledger PRIVATE ${PROJECT_SOURCE_DIR}/client_sim/capacity)
sightline_test(test_lab_commands LINKS harness)
add_dependencies(test_audit scene_server)
add_dependencies(test_lab_commands scene_server client_sim)
sightline_test(test_own_game LINKS harness)
add_dependencies(test_own_game scene_server client_sim aoi_bench)
sightline_test(test_rich_world LINKS harness)
add_dependencies(test_rich_world scene_server client_sim)

# For tests/deep/real_delay.sh.
add_executable(real_delay real_delay.c delaying_proxy.c)
target_link_libraries(real_delay PRIVATE test_support bots testbed)
add_dependencies(real_delay scene_server client_sim)

# The testbed looks for the server beside the program that uses it.
file(CREATE_LINK ${PROJECT_BINARY_DIR}/bin/scene_server ${CMAKE_CURRENT_BINARY_DIR}/scene_server
     SYMBOLIC)
