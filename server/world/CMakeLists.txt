sightline_module(world PUBLIC game PRIVATE PkgConfig::xxhash)
