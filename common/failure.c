#include <common/failure.h>

#include <stdarg.h>
#include <stdio.h>

bool failed(struct failure *failure, const char *format, ...)
{
    /* Formatted aside, so that an argument may be the failure's own text. */
    struct failure formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.text, sizeof formatted.text, format, arguments);
    va_end(arguments);
    *failure = formatted;
    return false;
}
