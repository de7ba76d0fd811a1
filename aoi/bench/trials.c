#include "trials.h"

#include <stdio.h>

#include <common/array.h>
#include <common/cli.h>

#include "library.h"

static void append_once(size_t **positions, size_t position)
{
    for (size_t i = 0; i < arrlenu(*positions); i++)
        if ((*positions)[i] == position)
            return;
    arrput(*positions, position);
}

size_t *parse_names(const char *option_name, const char *list, const char *const *choices,
                    size_t count)
{
    size_t *positions = NULL;
    char *copy = copy_text(list), *rest = copy;
    for (const char *name; (name = strsep(&rest, ","));) {
        if (strcmp(name, "all") != 0)
            append_once(&positions, cli_parse_choice(option_name, name, choices, count));
        else
            for (size_t i = 0; i < count; i++)
                append_once(&positions, i);
    }
    free(copy);
    return positions;
}

static void append_peers(struct result **entries)
{
#ifdef HAVE_PEERS
    const struct result peers[] = {
        {.contender = {.name = "nanoflann", .calls = &nanoflann_calls, .peer = true}},
        {.contender = {.name = "boost-rtree", .calls = &rtree_calls, .peer = true}},
    };
    for (size_t i = 0; i < COUNT_OF(peers); i++) {
        if (peers[i].contender.calls->create)
            arrput(*entries, peers[i]);
        else
            fprintf(stderr, "%s is left out: it did not compile\n", peers[i].contender.name);
    }
#else
    (void)entries;
    cli_reject("--peers needs a build with g++, libnanoflann-dev and libboost-dev installed");
#endif
}

struct result *trials_entries(const struct trials *trials)
{
    const char **names = library_index_names();
    size_t *chosen = parse_names("index", trials->indexes, names, arrlenu(names));
    struct result *entries = NULL;
    for (size_t i = 0; i < arrlenu(chosen); i++) {
        struct result entry = {.contender = library_contender(aoi_index_name(chosen[i]))};
        entry.contender.thread_count = trials->thread_count;
        entry.contender.portable = trials->portable;
        arrput(entries, entry);
    }
    arrfree(chosen);
    arrfree(names);
    if (trials->peers)
        append_peers(&entries);
    return entries;
}
