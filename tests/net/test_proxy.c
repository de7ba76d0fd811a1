#include "testing.h"

#include <common/memory.h>
#include <net/proxy.h>

#define RAW(literal)                                                                               \
    {                                                                                              \
        (const uint8_t *)(literal), sizeof(literal) - 1                                            \
    }
#define V2 "\r\n\r\n\0\r\nQUIT\n"
#define ZEROS_16 "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
#define NOBODY "::"

static void headers_name_their_client_however_they_are_cut(void **state)
{
    (void)state;
    /* Each ends with one byte of what follows it. */
    static const struct {
        struct bytes stream;
        const char *client;
    } headers[] = {
        {RAW("PROXY TCP4 192.0.2.7 10.0.0.1 50312 7777\r\n!"), "192.0.2.7"},
        {RAW("PROXY TCP6 2001:db8::7 ::1 50312 7777\r\n!"), "2001:db8::7"},
        {RAW("PROXY UNKNOWN\r\n!"), NOBODY},
        {RAW(V2 "\x21\x11\0\x0c\xc0\0\2\7\x0a\0\0\1\1\1\2\2!"), "192.0.2.7"},
        {RAW(V2 "\x21\x11\0\x10\xc0\0\2\7\x0a\0\0\1\1\1\2\2\4\0\1\0!"), "192.0.2.7"},
        {RAW(V2 "\x21\x21\0\x24\x20\x01\x0d\xb8\0\0\0\0\0\0\0\0\0\0\0\7" ZEROS_16 "\1\1\2\2!"),
         "2001:db8::7"},
        {RAW(V2 "\x20\0\0\0!"), NOBODY},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        struct host client = {0};
        struct bytes stream = headers[i].stream;
        for (size_t size = 0; size < stream.size - 1; size++)
            assert_int_equal(proxy_take_header(&(struct bytes){stream.data, size}, &client),
                             PROXY_INCOMPLETE);
        assert_int_equal(proxy_take_header(&stream, &client), PROXY_TAKEN);
        assert_true(stream.size == 1 && stream.data[0] == '!');
        assert_string_equal(host_format(client).text, headers[i].client);
    }
}

static void other_bytes_are_no_header(void **state)
{
    (void)state;
    static const struct {
        struct bytes stream;
        enum proxy_status status;
    } streams[] = {
        {RAW("P\x0a"), PROXY_ABSENT},    /* a login of 80 bytes */
        {RAW("\r\n\x0b"), PROXY_ABSENT}, /* and one of 13 */
        {RAW("PROXY \r\n"), PROXY_MALFORMED},
        {RAW("PROXY TCP4\r\n"), PROXY_MALFORMED},
        {RAW("PROXY TCP4 example.com 10.0.0.1 1 2\r\n"), PROXY_MALFORMED},
        {RAW("PROXY " ZEROS_16 ZEROS_16 ZEROS_16 ZEROS_16 ZEROS_16 ZEROS_16 ZEROS_16),
         PROXY_MALFORMED},
        {RAW(V2 "\x31\x11\0\0"), PROXY_MALFORMED},
        {RAW(V2 "\x21\x11\0\1x"), PROXY_MALFORMED},
        {RAW(V2 "\x21\x11\xff\xff"), PROXY_MALFORMED},
    };
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        struct bytes stream = streams[i].stream;
        assert_int_equal(proxy_take_header(&stream, &(struct host){0}), streams[i].status);
    }
}

static void only_the_last_forwarded_address_counts(void **state)
{
    (void)state;
    static const char *const lists[][2] = {
        {"192.0.2.7", "192.0.2.7"},
        {"10.0.0.1, 192.0.2.7 ", "192.0.2.7"},
        {"192.0.2.7:50312", "192.0.2.7"},
        {"made up,2001:db8::7", "2001:db8::7"},
        {"[2001:db8::7]:50312", "2001:db8::7"},
        {"192.0.2.7, unknown", NOBODY},
        {"", NOBODY},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        struct host client = {0};
        assert_int_equal(proxy_parse_forwarded_for(lists[i][0], &client),
                         strcmp(lists[i][1], NOBODY) != 0);
        assert_string_equal(host_format(client).text, lists[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers_name_their_client_however_they_are_cut),
        cmocka_unit_test(other_bytes_are_no_header),
        cmocka_unit_test(only_the_last_forwarded_address_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
