sightline_test(test_placement LINKS cluster)
target_include_directories(test_placement PRIVATE ${PROJECT_SOURCE_DIR}/server/cluster)

# This needs PostgreSQL and NATS, so tests/cluster/rules.sh runs it.
add_executable(test_cluster test_cluster.c stage.c)
target_link_libraries(test_cluster PRIVATE store_testing test_intents)
add_dependencies(test_cluster scene_server)
