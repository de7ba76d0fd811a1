sightline_module(session PUBLIC net proto store sync)
