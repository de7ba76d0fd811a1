file(GLOB cases CONFIGURE_DEPENDS cases/*.scn)
file(GLOB game CONFIGURE_DEPENDS game/*.scn)

add_executable(on_every_index on_every_index.c)
target_link_libraries(on_every_index PRIVATE aoi::aoi common)

foreach(mode aoi delta levels predict)
    set(play $<TARGET_FILE:client_sim> scenario --sync ${mode})
    add_test(NAME scenario_cases_${mode} COMMAND on_every_index ${play} ${cases})
    add_test(NAME scenario_game_${mode} COMMAND ${play} ${game})
    set_tests_properties(scenario_cases_${mode} scenario_game_${mode} PROPERTIES TIMEOUT 600)
endforeach()

foreach(folder rules engine)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.scn)
    add_test(NAME scenario_${folder} COMMAND client_sim scenario ${files})
    set_tests_properties(scenario_${folder} PROPERTIES TIMEOUT 600)
endforeach()

sightline_test(test_scenario_language LINKS scenario)
sightline_test(test_scenario_command LINKS harness)
sightline_test(test_client LINKS harness)
sightline_test(test_harness LINKS harness)
sightline_fuzzer(fuzz_scenario LINKS scenario)
