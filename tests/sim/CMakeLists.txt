# It links nothing above the engine, so the build fails if the engine comes to need the game.
sightline_test(test_sim_game LINKS sim)
