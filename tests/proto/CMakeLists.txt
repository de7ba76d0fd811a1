sightline_test(test_framing LINKS proto)
sightline_test(test_text LINKS proto)
sightline_test(test_prediction LINKS proto PkgConfig::jansson)
