sightline_module(mirror PUBLIC proto)
