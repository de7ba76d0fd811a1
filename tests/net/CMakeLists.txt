sightline_test(test_connection LINKS net)
