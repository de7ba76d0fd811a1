sightline_module(content PUBLIC common nav sim
                 PRIVATE aoi formats PkgConfig::expat PkgConfig::sodium PkgConfig::xxhash PkgConfig::zlib
                         PkgConfig::zstd)
