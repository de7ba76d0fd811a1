sightline_module(admin PUBLIC cluster session world PRIVATE PkgConfig::sodium)
