sightline_module(sync PUBLIC world proto common)
