sightline_module(world PUBLIC aoi common content proto PRIVATE PkgConfig::xxhash)
