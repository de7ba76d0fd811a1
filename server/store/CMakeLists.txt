sightline_module(store
    PUBLIC common content proto
    PRIVATE PkgConfig::pq PkgConfig::sodium PkgConfig::sqlite PkgConfig::xxhash)
