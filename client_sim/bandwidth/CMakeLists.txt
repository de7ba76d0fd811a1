sightline_module(bandwidth PRIVATE bots testbed PkgConfig::xxhash)
