sightline_module(bandwidth PRIVATE bots formats netsim testbed playback sync PkgConfig::xxhash)
