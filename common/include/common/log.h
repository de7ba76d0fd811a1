/* One line to standard error for each call. Control characters are escaped, so that text from a
 * client cannot forge a line. Safe on any thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void log_info(const char *format, ...) __attribute__((format(printf, 1, 2)));
void log_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));
void log_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Starts each later line with the time, as suits a program that runs for days. */
void log_show_time(void);

enum {
    LOG_LIMIT_INTERVAL_S = 10
};

/* For a warning that outsiders can cause. Starts zeroed, and belongs to one thread. */
struct log_limit {
    uint64_t quiet_until_ns;
    uint64_t skipped;
};

/* Writes at most one line in each interval, and says there how many it skipped. */
void log_limited_warning(struct log_limit *limit, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
