sightline_module(net PUBLIC common PkgConfig::event
                 PRIVATE PkgConfig::md PkgConfig::sodium ${WSLAY_LIBRARY})
