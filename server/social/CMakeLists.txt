sightline_module(social PUBLIC common proto)
