sightline_module(testbed PUBLIC harness)
