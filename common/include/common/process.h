/* What this process uses, and may use. */
#pragma once

#include <stdint.h>

#include <common/counters.h>

/* Raises the limit on open files as far as the system allows, and returns it. */
uint64_t process_raise_descriptor_limit(void);

void process_report(struct counter **counters);
