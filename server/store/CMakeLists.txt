sightline_module(store
    PUBLIC common proto
    PRIVATE PkgConfig::sodium PkgConfig::sqlite PkgConfig::xxhash)
