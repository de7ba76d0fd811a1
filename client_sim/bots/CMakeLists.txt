sightline_module(bots PUBLIC harness PRIVATE content formats PkgConfig::event)
