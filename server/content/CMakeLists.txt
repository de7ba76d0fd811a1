sightline_module(content PUBLIC common
                 PRIVATE aoi PkgConfig::expat PkgConfig::sodium PkgConfig::xxhash PkgConfig::zlib
                         PkgConfig::zstd)
