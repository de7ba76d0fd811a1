sightline_module(game PUBLIC content sim social)
