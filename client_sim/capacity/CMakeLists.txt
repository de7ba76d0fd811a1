sightline_module(capacity PRIVATE bots content testbed)
