sightline_module(bots PUBLIC harness PRIVATE PkgConfig::event)
