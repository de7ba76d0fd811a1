/* What this process uses, and may use. */
#pragma once

#include <stdint.h>

#include <common/counters.h>

/* Raises the limit on open files as far as the system allows, and returns it. */
uint64_t process_raise_descriptor_limit(void);

/* Asks for the heap in huge pages, which spares a program that touches it all over many misses in
 * the address cache. It does nothing where the system won't have it. */
void process_prefer_huge_pages(void);

/* That heap never shrinks by itself. This hands its free pages back to the system, if many have
 * gathered since it last did. It can take some milliseconds, so call it seldom, from one thread. */
void process_release_free_memory(void);

uint64_t process_resident_bytes(void);

/* That it may run on. */
uint32_t process_core_count(void);

void process_report(struct counter **counters);
