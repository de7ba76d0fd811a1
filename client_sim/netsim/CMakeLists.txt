sightline_module(netsim PUBLIC common)
