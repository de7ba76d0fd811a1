sightline_test(test_connection THREADS LINKS net)
