sightline_module(world PUBLIC aoi common content proto PRIVATE PkgConfig::xxhash)
target_include_directories(world PUBLIC ../game/include)
