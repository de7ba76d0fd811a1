sightline_module(client PUBLIC mirror netsim proto PRIVATE PkgConfig::sodium)
