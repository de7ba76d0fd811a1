sightline_test(test_nav SOURCES test_map.c LINKS nav)
