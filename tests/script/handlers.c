#include "handlers.h"

#include <stdio.h>
#include <stdlib.h>

#include <common/memory.h>

enum {
    QUIET_TICKS = 100 /* after which a penalty is over, and the log takes a repeat */
};

int scripted_stage_open(void **state)
{
    stage_open(state);
    use_content(scripted_content("", 0));
    join("ann", "plain", 100, 100);
    join("bob", "plain", 102, 100);
    tick(1);
    return 0;
}

const char *logged_tick(void)
{
    static char joined[1 << 16];
    tick(1);
    size_t count, size = 0;
    const char *const *lines = world_script_lines(the_world(), &count);
    *joined = '\0';
    for (size_t i = 0; i < count && size < sizeof joined; i++)
        size +=
            (size_t)snprintf(joined + size, sizeof joined - size, "%s%s", i ? "\n" : "", lines[i]);
    return joined;
}

const char *reload(const char *source)
{
    Sl__Scripts__Script *script = MAKE(Scripts__Script, scripts__script, .name = "test.lua",
                                       .source = {strlen(source), (uint8_t *)source});
    ORDER("", RELOAD, .reload = MAKE(Scripts, scripts, .n_scripts = 1, .scripts = &script));
    return logged_tick();
}

const char *ask(const char *player, const char *request)
{
    COMMAND(player_id(player), INTENT,
            .intent =
                INTENT(REQUEST, .request = MAKE(RequestIntent, request_intent,
                                                .name = {strlen(request), (uint8_t *)request})));
    return logged_tick();
}

const char *run(const char *body)
{
    if (counter_value("script_errors_total") > 0)
        tick(QUIET_TICKS);
    char *source = format_text(
        "sl.on_request('go', {}, function(ann) local bob = sl.player('bob') %s\nend)", body);
    assert_string_equal(reload(source), "");
    free(source);
    return ask("ann", "go");
}
