/* A script that runs away is stopped and named, reaches nothing outside, and replays exactly. */
#include "handlers.h"

#include <stdio.h>

#define TOO_MANY_STEPS "stopped: it has run for more steps than one event may"
#define TOO_MUCH_MEMORY "stopped: it has allocated more memory than one event may"

/* ---- Running away ---- */

static void a_loop_is_stopped_and_what_it_did_stays(void **state)
{
    (void)state;
    walk("bob", 110, 100);
    assert_fails("ann.hp = 40 while true do end", TOO_MANY_STEPS);
    assert_int_equal(the("ann")->hp, 40);
    assert_at("bob", 103, 100);
    assert_near(counter_value("script_errors_total"), 1, 0);
    assert_int_equal(LAST("ann", REFUSAL)->refusal->cause, SL__REFUSAL__CAUSE__SCRIPT_FAILED);
}

static void pcall_does_not_hide_a_loop(void **state)
{
    (void)state;
    assert_fails("while true do pcall(function() while true do end end) end", TOO_MANY_STEPS);
    assert_fails("local function f() while true do pcall(f) end end f()", TOO_MANY_STEPS);
    assert_fails("pcall(function() while true do end end) ann.hp = 1", TOO_MANY_STEPS);
    assert_fails("local x <close> = setmetatable({}, {__close = function() while true do end end})"
                 " while true do end",
                 TOO_MANY_STEPS);
    assert_int_equal(the("ann")->hp, 100);
    assert_runs("assert(select(2, pcall(error, 'mine')) == 'mine')");
}

static void recursion_is_stopped(void **state)
{
    (void)state;
    assert_fails("local function f() return 1 + f() end f()", "stopped");
    assert_fails("local function f() return f() end f()", TOO_MANY_STEPS);
    assert_fails(
        "local t = setmetatable({}, {__index = function(t, k) return t[k] end}) return t.x",
        "stack overflow");
    assert_fails("local function f() return ('a'):gsub('a', f) end f()", "stack overflow");
}

static void a_slow_pattern_is_stopped_before_it_starts(void **state)
{
    (void)state;
    static const char *const calls[] = {
        "('a'):rep(100):find(('a*'):rep(9) .. 'b')",
        "('a'):rep(100):match(('.-'):rep(9) .. 'b')",
        "('a'):rep(100):gsub(('[%a]+'):rep(9) .. 'b', '')",
        "for _ in ('a'):rep(60):gmatch(('a?'):rep(60) .. ('a'):rep(60) .. 'b') do end",
        "('('):rep(60000):find('%b()')",
        "('a'):rep(60000):find(('a'):rep(30000) .. 'b', 1, true)",
    };
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        char body[200];
        snprintf(body, sizeof body, "; %s", calls[i]);
        assert_fails(body, TOO_MANY_STEPS);
    }
}

static void everyday_patterns_are_affordable(void **state)
{
    (void)state;
    assert_runs("local line = ('word '):rep(100) local n = 0"
                " for _ in line:gmatch('%S+') do n = n + 1 end assert(n == 100)"
                " assert(#line:match('^%s*(.-)%s*$') == 499)"
                " assert(select(2, line:gsub('%w+', string.upper)) == 100)"
                " assert(select(2, ('give 12 gold'):match('^(%a+) (%d+) (%a+)$')) == '12')");
}

static void library_calls_pay_for_their_work(void **state)
{
    (void)state;
    assert_fails("string.rep('', 1 << 40)", TOO_MANY_STEPS);
    assert_fails("table.move({}, 1, 1 << 40, 2)", TOO_MANY_STEPS);
    assert_fails("table.concat(setmetatable({}, {__index = string.rep}), '', 1, 1 << 40)",
                 TOO_MANY_STEPS);
    assert_fails("local t = {} for i = 1, 5000 do table.insert(t, 1, i) end", TOO_MANY_STEPS);
    assert_fails("for _ = 1, 20000 do ann:foes_in_circle(0, 0, 1000) end", TOO_MANY_STEPS);
    assert_fails("while true do ann:spawn('hen') end", TOO_MANY_STEPS);
    assert_in_range(counter_value("entities"), 100, 2000);
}

static void memory_is_capped_for_one_event(void **state)
{
    (void)state;
    assert_fails("local s = 'x' while true do s = s .. s end", "a string of over 64 KiB");
    assert_fails("local s, t = ('x'):rep(60000), {} for i = 1, 1000 do t[i] = s .. i end",
                 TOO_MUCH_MEMORY);
    assert_fails("local s = ('x'):rep(60000) while true do pcall(function() return s .. s end) end",
                 "a string of over 64 KiB");
}

static void a_hoard_is_thrown_away_and_other_handlers_go_on(void **state)
{
    (void)state;
    reload("local hoard, s = {}, ('x'):rep(60000)\n"
           "sl.on_request('hoard', {}, function()\n"
           "  for _ = 1, 200 do hoard[#hoard + 1] = s .. #hoard end end)\n"
           "sl.on_request('rest', {}, function(player) player.hp = 7 end)");
    for (int i = 0; i < 5; i++)
        assert_string_equal(ask("ann", "hoard"), "");
    assert_string_equal(ask("ann", "hoard"),
                        "test.lua:2: stopped: the scripts hold over 64 MiB, so they start afresh");
    assert_true(counter_value("script_heap_bytes") < 1e6);
    assert_string_equal(ask("bob", "rest"), "");
    assert_int_equal(the("bob")->hp, 7);
}

static void a_player_who_overruns_a_request_pays_for_it_alone(void **state)
{
    (void)state;
    reload("sl.on_request('spin', {}, function() while true do end end)"
           "sl.on_request('rest', {}, function(player) player.hp = 7 end)");
    ask("ann", "spin");
    ask("ann", "rest");
    ask("bob", "rest");
    assert_int_equal(the("ann")->hp, 100);
    assert_int_equal(the("bob")->hp, 7);
    tick(100);
    ask("ann", "rest");
    assert_int_equal(the("ann")->hp, 7);
}

static void a_looping_handler_runs_only_three_times_in_a_tick(void **state)
{
    (void)state;
    reload("sl.on_hit('nova', function() while true do end end)");
    for (int i = 0; i < 20; i++)
        SPAWN("", MONSTER, "plain", 100, 101, .monster_type = "boar");
    cast("ann", NOVA, NULL);
    assert_string_equal(logged_tick(), "test.lua:1: " TOO_MANY_STEPS);
    assert_near(counter_value("script_calls_total"), 3, 0);
    assert_near(counter_value("script_errors_total"), 21, 0);
}

static void a_flood_of_prints_is_cut_short(void **state)
{
    (void)state;
    const char *logged = run("for i = 1, 1000 do print('line', i, ann, {}) end");
    assert_contains(logged, "test.lua:1: line 199 ann table\nscripts print too much");
    assert_null(strstr(logged, "line 201"));
}

/* ---- Handles ---- */

static void a_kept_handle_is_an_error_once_its_entity_has_gone(void **state)
{
    (void)state;
    reload("local kept\n"
           "sl.on_request('keep', {}, function(player) kept = player end)\n"
           "sl.on_request('use', {}, function() assert(not sl.exists(kept)) kept.hp = 1 end)");
    ask("bob", "keep");
    leave("bob");
    tick(2);
    join("cat", "plain", 102, 100); /* takes bob's slot */
    assert_string_equal(ask("ann", "use"), "test.lua:3: that entity has gone; sl.exists() tells");
    assert_int_equal(the("cat")->hp, 100);
}

static void a_list_stays_whole_while_its_entities_are_removed(void **state)
{
    (void)state;
    assert_runs("for i = 1, 5 do ann:spawn('hen', 100, 100 + i / 2) end"
                " local found = ann:foes_in_circle(100, 103, 2.9) assert(#found == 5)"
                " for _, hen in ipairs(found) do hen:remove() end"
                " assert(#found == 5 and not sl.exists(found[1]))"
                " assert(#ann:foes_in_circle(100, 103, 2.9) == 0)");
}

/* ---- Nothing outside ---- */

static void only_these_globals_exist(void **state)
{
    (void)state;
    assert_runs("for _, name in ipairs({'io', 'os', 'debug', 'package', 'require', 'dofile',"
                " 'loadfile', 'load', 'coroutine', 'collectgarbage', 'rawset', 'xpcall'}) do"
                " assert(_G[name] == nil, name) end"
                " assert(not string.dump and not math.randomseed)"
                " assert(not getmetatable('') and not getmetatable(ann) and not getmetatable(_G))");
}

static void compiled_code_is_not_loaded(void **state)
{
    (void)state;
    assert_contains(reload("\x1bLuaT"), "attempt to load a binary chunk");
}

static void globals_are_frozen_once_loaded(void **state)
{
    (void)state;
    assert_fails("total = 1", "the global total cannot be set in a handler");
    assert_fails("_G.print = nil", "the global print cannot be set in a handler");
    assert_fails("sl.on_login(function() end)", "handlers are registered while scripts load");
    assert_string_equal(reload("LIMIT = 3 sl.on_request('go', {}, function(p) p.hp = LIMIT end)"),
                        "");
    ask("bob", "go");
    assert_int_equal(the("bob")->hp, 3);
}

static void a_reload_that_fails_leaves_the_old_scripts(void **state)
{
    (void)state;
    reload("sl.on_request('rest', {}, function(player) player.hp = 7 end)");
    assert_contains(reload("\n\nif then"), "test.lua:3: unexpected symbol");
    assert_contains(reload("\nwhile true do end"), "test.lua:2: " TOO_MANY_STEPS);
    assert_contains(reload("sl.on_hit('slosh', function() end)"), "no skill named \"slosh\"");
    assert_contains(reload("sl.announce('hello')"), "only in a handler");
    assert_near(counter_value("script_errors_total"), 4, 0);
    ask("ann", "rest");
    assert_int_equal(the("ann")->hp, 7);
}

/* ---- The same in every run ---- */

static void keys_come_in_sorted_order(void **state)
{
    (void)state;
    assert_string_equal(run("local t, s = {pear = 1, [2] = 1, apple = 1, [bob] = 1, [-1] = 1,"
                            " [true] = 1, fig = 1, [ann] = 1}, ''"
                            " for k in pairs(t) do s = s .. ' ' .. tostring(k) end"
                            " local n = '' for k in next, t do n = n .. ' ' .. tostring(k) end"
                            " assert(n == s) print(s)"),
                        "test.lua:1:  true ann bob -1 2 apple fig pear");
    assert_fails("pairs({[{}] = 1})", "has no order");
}

static void sorting_keeps_ties_in_order(void **state)
{
    (void)state;
    assert_runs("local t = {} for i = 1, 500 do t[i] = i end"
                " table.sort(t, function(a, b) return a % 3 < b % 3 end)"
                " for i = 2, 500 do local a, b = t[i - 1], t[i]"
                " assert(a % 3 < b % 3 or a % 3 == b % 3 and a < b) end");
}

static void no_address_or_collector_shows(void **state)
{
    (void)state;
    assert_runs("assert(tostring({}) == 'table' and ('%s'):format(print) == 'function')");
    assert_fails("string.format('%p', {})", "would differ in a replay");
    assert_fails("setmetatable({}, {__mode = 'k'})", "may not have __mode");
    assert_fails("setmetatable({}, {__gc = print})", "may not have __gc");
}

static void random_numbers_follow_the_seed(void **state)
{
    const char *draw = "ann.hp = math.random(1, 100) ann.look = math.random(1 << 30)";
    assert_runs(draw);
    struct entity_state first = *the("ann");
    assert_runs(draw);
    assert_int_not_equal(the("ann")->look, first.look);
    stage_close(state);
    scripted_stage_open(state);
    assert_runs(draw);
    assert_int_equal(the("ann")->hp, first.hp);
    assert_int_equal(the("ann")->look, first.look);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        script_test(a_loop_is_stopped_and_what_it_did_stays),
        script_test(pcall_does_not_hide_a_loop),
        script_test(recursion_is_stopped),
        script_test(a_slow_pattern_is_stopped_before_it_starts),
        script_test(everyday_patterns_are_affordable),
        script_test(library_calls_pay_for_their_work),
        script_test(memory_is_capped_for_one_event),
        script_test(a_hoard_is_thrown_away_and_other_handlers_go_on),
        script_test(a_player_who_overruns_a_request_pays_for_it_alone),
        script_test(a_looping_handler_runs_only_three_times_in_a_tick),
        script_test(a_flood_of_prints_is_cut_short),
        script_test(a_kept_handle_is_an_error_once_its_entity_has_gone),
        script_test(a_list_stays_whole_while_its_entities_are_removed),
        script_test(only_these_globals_exist),
        script_test(compiled_code_is_not_loaded),
        script_test(globals_are_frozen_once_loaded),
        script_test(a_reload_that_fails_leaves_the_old_scripts),
        script_test(keys_come_in_sorted_order),
        script_test(sorting_keeps_ties_in_order),
        script_test(no_address_or_collector_shows),
        script_test(random_numbers_follow_the_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
