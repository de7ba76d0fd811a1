sightline_module(bandwidth PRIVATE bots formats testbed PkgConfig::xxhash)
