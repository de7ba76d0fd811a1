sightline_module(harness PUBLIC client PRIVATE PkgConfig::event)
