sightline_module(admin PUBLIC session world PRIVATE PkgConfig::sodium)
