sightline_module(web PUBLIC cluster session)
