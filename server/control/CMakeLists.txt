sightline_module(control PUBLIC session world)
