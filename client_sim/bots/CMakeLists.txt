sightline_module(bots PUBLIC harness PRIVATE formats PkgConfig::event)
