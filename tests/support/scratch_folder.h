/* A scratch folder for a suite to write files and run commands in. The suite links `harness`. */
#pragma once

#include <harness/scratch.h>
#include <testing.h>

static const char *folder;

/* A group's setup. */
static inline int make_folder(void **state)
{
    (void)state;
    folder = scratch_create(&(struct failure){0});
    return folder == NULL;
}

static inline void write_file(const char *name, const char *text)
{
    assert_true(scratch_write_text(folder, name, text, &(struct failure){0}));
}
