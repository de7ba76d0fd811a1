#include <common/process.h>

#include <dirent.h>
#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <common/clock.h>

uint64_t process_raise_descriptor_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {limit.rlim_max, limit.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

uint32_t process_core_count(void)
{
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? (uint32_t)CPU_COUNT(&usable) : 1;
}

void process_prefer_huge_pages(void)
{
#ifdef __GLIBC__
    /* The advice holds only for addresses that exist, so the heap is stretched first. Pages that
     * are never touched cost nothing. */
    enum {
        HEAP_BYTES = 1 << 30,
        LARGEST_BLOCK_BYTES = 32 << 20,
        BLOCK_BYTES = 1 << 20
    };
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK_BYTES);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    char *start = sbrk(0);
    mallopt(M_TOP_PAD, HEAP_BYTES);
    void *volatile block = malloc(BLOCK_BYTES);
    mallopt(M_TOP_PAD, BLOCK_BYTES);
    free(block);
    start += -(uintptr_t)start % (uintptr_t)sysconf(_SC_PAGESIZE);
    if ((char *)sbrk(0) > start)
        madvise(start, (size_t)((char *)sbrk(0) - start), MADV_HUGEPAGE);
#endif
}

#ifdef __GLIBC__
static size_t resident_bytes_beyond(size_t used_bytes)
{
    size_t resident_bytes = process_resident_bytes();
    return resident_bytes > used_bytes ? resident_bytes - used_bytes : 0;
}
#endif

void process_release_free_memory(void)
{
#ifdef __GLIBC__
    static size_t stuck_bytes; /* resident and not in use, just after the last release */
    const size_t tolerated_bytes = 8 << 20, page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    struct mallinfo2 heap = mallinfo2();
    size_t used_bytes = heap.uordblks + heap.hblkhd;
    size_t idle_bytes = resident_bytes_beyond(used_bytes);
    stuck_bytes = idle_bytes < stuck_bytes ? idle_bytes : stuck_bytes;
    if (idle_bytes < stuck_bytes + tolerated_bytes)
        return;

    /* Trimming the heap's free top would take its huge-page advice with it. So the top is borrowed
     * as a block, whose pages are dropped while its addresses stay. */
    malloc_trim(INT_MAX);
    size_t top_bytes = heap.keepcost > 4 * page_bytes ? heap.keepcost - 2 * page_bytes : 0;
    char *top = top_bytes ? malloc(top_bytes) : NULL;
    if (top)
        madvise(top + -(uintptr_t)top % page_bytes, (top_bytes / page_bytes - 1) * page_bytes,
                MADV_DONTNEED);
    free(top);
    stuck_bytes = resident_bytes_beyond(used_bytes);
#endif
}

uint64_t process_resident_bytes(void)
{
    char line[128] = "", *after_size;
    FILE *file = fopen("/proc/self/statm", "re");
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        fclose(file);
    }
    (void)strtod(line, &after_size);
    return strtoull(after_size, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
}

static double open_descriptors(void)
{
    /* Since Linux 6.2 the folder's size is the count, which spares listing thousands. */
    struct stat status;
    if (stat("/proc/self/fd", &status) == 0 && status.st_size > 0)
        return (double)status.st_size;

    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return 0;
    int count = -1; /* the listing's own */
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

void process_report(struct counter **counters)
{
    counter_add(counters, "process_cpu_seconds_total", "User and system time of all threads.",
                ns_to_s(process_cpu_ns()));
    counter_add(counters, "process_resident_bytes", "Memory in use.",
                (double)process_resident_bytes());
    counter_add(counters, "process_open_descriptors", "Open files and sockets.",
                open_descriptors());
}
