sightline_module(harness PUBLIC client)
