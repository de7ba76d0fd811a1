sightline_module(client PUBLIC mirror proto PRIVATE PkgConfig::sodium)
