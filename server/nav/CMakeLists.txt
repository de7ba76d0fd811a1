sightline_module(nav PUBLIC common)
