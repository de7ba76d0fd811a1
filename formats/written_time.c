#include "written_time.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

bool written_time_parse(const char *text, double *unix_s)
{
    struct tm moment = {0};
    const char *rest = strptime(text, strchr(text, 'T') ? "%FT%T" : "%F %T", &moment);
    if (!rest)
        return false;
    double fraction_s = 0, digit_s = 1;
    if (*rest == '.' || *rest == ',')
        while (isdigit((unsigned char)*++rest))
            fraction_s += (*rest - '0') * (digit_s /= 10);
    if (*rest && !(rest = strptime(rest, "%z", &moment)))
        return false;
    double offset_s = (double)moment.tm_gmtoff; /* which timegm() clears */
    *unix_s = (double)timegm(&moment) - offset_s + fraction_s;
    return !*rest;
}
