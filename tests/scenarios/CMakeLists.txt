file(GLOB cases CONFIGURE_DEPENDS cases/*.scn)
file(GLOB mechanics CONFIGURE_DEPENDS rules/*.scn engine/*.scn skills/*.scn)
file(GLOB game CONFIGURE_DEPENDS game/*.scn between/*.scn)
file(GLOB demo CONFIGURE_DEPENDS demo/*.scn)

add_executable(on_every_index on_every_index.c)
target_link_libraries(on_every_index PRIVATE aoi::aoi common)

function(scenario_test name)
    add_test(NAME scenario_${name} COMMAND ${ARGN})
    set_tests_properties(scenario_${name} PROPERTIES TIMEOUT 600)
endfunction()

# tests/deep/scenarios.sh plays the mechanics on every pair of an index and a mode.
set(play $<TARGET_FILE:client_sim> scenario)
foreach(mode aoi delta levels predict batched)
    scenario_test(cases_${mode} on_every_index ${play} --sync ${mode} ${cases})
    scenario_test(game_${mode} ${play} --sync ${mode} ${mechanics} ${game})
endforeach()
scenario_test(mechanics on_every_index ${play} ${mechanics})
scenario_test(demo ${play} ${demo})
scenario_test(tutorial ${CMAKE_CURRENT_SOURCE_DIR}/follow_tutorial.sh
              ${PROJECT_SOURCE_DIR}/docs/extending.md ${PROJECT_BINARY_DIR}/bin)

sightline_test(test_scenario_language LINKS scenario)
sightline_test(test_scenario_command LINKS harness)
sightline_test(test_client LINKS harness)
sightline_test(test_harness LINKS harness)
sightline_fuzzer(fuzz_scenario LINKS scenario)
