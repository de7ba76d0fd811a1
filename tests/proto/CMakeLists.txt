sightline_test(test_framing LINKS proto)
sightline_test(test_text LINKS proto)
