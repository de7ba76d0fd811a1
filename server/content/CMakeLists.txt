sightline_module(content PUBLIC common nav
                 PRIVATE aoi PkgConfig::expat PkgConfig::sodium PkgConfig::xxhash PkgConfig::zlib
                         PkgConfig::zstd)
