sightline_module(sim PUBLIC aoi common nav proto)
