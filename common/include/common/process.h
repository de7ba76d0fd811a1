/* What this process uses, and may use. */
#pragma once

#include <stdint.h>

#include <common/counters.h>

/* Raises the limit on open files as far as the system allows, and returns it. */
uint64_t process_raise_descriptor_limit(void);

/* Asks for the heap in huge pages, which spares a program that touches it all over many misses in
 * the address cache. It does nothing where the system won't have it. */
void process_prefer_huge_pages(void);

void process_report(struct counter **counters);
