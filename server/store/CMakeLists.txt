sightline_module(store
    PUBLIC common proto
    PRIVATE PkgConfig::pq PkgConfig::sodium PkgConfig::sqlite PkgConfig::xxhash)
