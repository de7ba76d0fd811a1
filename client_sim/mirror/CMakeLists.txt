sightline_module(mirror PUBLIC proto sightline_client)
