/* The body of an admin request. Whatever is let through must be fit for the log and for players. */
#include <assert.h>

#include <admin/arguments.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const unsigned routes[] = {ARGUMENT_NAME | ARGUMENT_REASON | ARGUMENT_DURATION, ARGUMENT_TEXT};
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++) {
        struct arguments arguments;
        struct failure failure = {""};
        if (!arguments_parse(&arguments, (struct bytes){data, size}, routes[i], &failure)) {
            assert(failure.text[0]);
            continue;
        }
        assert(arguments.text[0] || name_is_valid(bytes_of_text(arguments.name)));
        assert(text_is_printable(bytes_of_text(arguments.text)));
        assert(text_is_printable(bytes_of_text(arguments.reason)));
        assert(arguments.duration_s >= 0 && arguments.duration_s < INT64_MAX / 2);
    }
    return 0;
}
