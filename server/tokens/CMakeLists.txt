sightline_module(tokens PUBLIC common PRIVATE PkgConfig::jwt PkgConfig::crypto PkgConfig::sodium)
