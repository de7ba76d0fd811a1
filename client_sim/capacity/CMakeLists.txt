sightline_module(capacity PRIVATE bots testbed)
