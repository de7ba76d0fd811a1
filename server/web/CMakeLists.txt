sightline_module(web PUBLIC session)
