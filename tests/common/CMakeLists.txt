sightline_test(test_numbers)
sightline_test(test_cli)
