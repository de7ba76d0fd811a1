sightline_module(cluster
    PUBLIC session world
    PRIVATE PkgConfig::nats PkgConfig::sodium PkgConfig::xxhash)
