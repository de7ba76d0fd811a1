/* Runs Lua as a handler, on a stage with the players ann and bob, 2 m apart on the plain. */
#pragma once

#include <stage.h>

#include "scripted_content.h"

int scripted_stage_open(void **state);
#define script_test(test) cmocka_unit_test_setup_teardown(test, scripted_stage_open, stage_close)

/* Each runs a tick, and gives the lines that scripts logged in it, joined. They last until the next
 * call. The log leaves out an error that it had in the last 10 s. */
const char *logged_tick(void);
const char *reload(const char *source);
const char *ask(const char *player, const char *request);

/* Replaces the script with a handler whose first line is `body`, and calls it. It has the locals
 * `ann` and `bob`. */
const char *run(const char *body);

#define assert_runs(body) assert_string_equal(run(body), "")
#define assert_fails(body, reason)                                                                 \
    do {                                                                                           \
        const char *logged = run(body);                                                            \
        assert_contains(logged, "test.lua:1:");                                                    \
        assert_contains(logged, reason);                                                           \
    } while (0)
