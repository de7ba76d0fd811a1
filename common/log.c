#include <common/log.h>

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include <common/clock.h>

enum {
    MAX_MESSAGE_BYTES = 2048,
    ESCAPED_BYTES = 4
};

static bool shows_time;

void log_show_time(void)
{
    shows_time = true;
}

static void escape_controls(const char *text, char *escaped)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == 0x7f)
            escaped += sprintf(escaped, "\\x%02x", *at);
        else
            *escaped++ = (char)*at;
    }
    *escaped = '\0';
}

static void write_line(const char *severity, const char *ending, const char *format,
                       va_list arguments)
{
    char message[MAX_MESSAGE_BYTES], escaped[MAX_MESSAGE_BYTES * ESCAPED_BYTES], stamp[32] = "";
    vsnprintf(message, sizeof message, format, arguments);
    escape_controls(message, escaped);
    if (shows_time) {
        struct tm utc;
        time_t now = time(NULL);
        strftime(stamp, sizeof stamp, "%FT%TZ ", gmtime_r(&now, &utc));
    }
    fprintf(stderr, "%s%s: %s%s%s\n", stamp, program_invocation_short_name, severity, escaped,
            ending);
}

#define WRITE_LINE(severity, ending, format)                                                       \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        write_line(severity, ending, format, arguments);                                           \
        va_end(arguments);                                                                         \
    } while (0)

void log_info(const char *format, ...)
{
    WRITE_LINE("", "", format);
}

void log_warning(const char *format, ...)
{
    WRITE_LINE("warning: ", "", format);
}

void log_error(const char *format, ...)
{
    WRITE_LINE("error: ", "", format);
}

void log_limited_warning(struct log_limit *limit, const char *format, ...)
{
    uint64_t now_ns = monotonic_ns();
    if (now_ns < limit->quiet_until_ns) {
        limit->skipped++;
        return;
    }
    char ending[64] = "";
    if (limit->skipped)
        snprintf(ending, sizeof ending, " (and %" PRIu64 " more like it)", limit->skipped);
    *limit = (struct log_limit){.quiet_until_ns = now_ns + LOG_LIMIT_INTERVAL_S * NS_PER_S};
    WRITE_LINE("warning: ", ending, format);
}
