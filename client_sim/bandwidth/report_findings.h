/* The report's opening: the answer in words, with whatever qualifies it. */
#pragma once

#include <stdio.h>

#include "study.h"

void report_write_findings(FILE *out, const struct study *study);
