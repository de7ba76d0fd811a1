sightline_module(session PUBLIC net proto store sync tokens PRIVATE PkgConfig::utf8proc)
