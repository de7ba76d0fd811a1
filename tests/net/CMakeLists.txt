sightline_test(test_connection THREADS LINKS net)
sightline_test(test_proxy LINKS net)
sightline_fuzzer(fuzz_proxy LINKS net)
