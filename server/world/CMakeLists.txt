sightline_module(world PUBLIC game PRIVATE script PkgConfig::xxhash)
