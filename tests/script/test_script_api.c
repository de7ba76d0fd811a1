/* Each call and handler of docs/scripts.md. */
#include "handlers.h"

static void fields_tell_of_the_entity(void **state)
{
    (void)state;
    assert_runs("assert(ann.name == 'ann' and ann.kind == 'player' and ann.type == 'player')"
                " assert(ann.scene == 'plain' and ann.x == 100 and bob.x == 102 and not ann.guild)"
                " assert(ann.hp == 100 and ann.max_hp == 100 and ann.speed == 5)"
                " assert(sl.entity(ann.id) == ann and ann ~= bob and not sl.player('cat'))"
                " local hen = ann:spawn('hen') assert(hen.kind == 'monster' and hen.type == 'hen')"
                " assert(ann:spawn('guard').kind == 'npc' and sl.now_ms() == 300)");
    assert_fails("ann.x = 3", "an entity's x cannot be set");
    assert_fails("return ann.mana", "an entity has no \"mana\"; a property needs a row");
}

static void fields_can_be_set(void **state)
{
    (void)state;
    assert_runs("ann.max_hp = 500 ann.hp = 900 ann.look = 4 ann.speed = 10 ann.defence = 8"
                " ann.facing = 90 assert(ann.facing == 90)"
                " bob:damage(ann, 10) ann:walk_to(100, 150) bob.hp = bob.hp - 500");
    assert_int_equal(the("ann")->hp, 498);
    assert_int_equal(the("ann")->look, 4);
    assert_at("ann", 100, 101);
    assert_int_equal(HEARD("ann", DEATH), 1);
}

static void properties_keep_their_types(void **state)
{
    (void)state;
    assert_runs("assert(ann.count == 0 and ann.flag == false and ann.title == '')"
                " ann.count = 6 / 2 ann.ratio = 7 ann.flag = true ann.title = 'Dame 鐵'"
                " assert(math.type(ann.count) == 'integer' and ann.count == 3 and ann.ratio == 1)"
                " assert(ann.flag and ann.title == 'Dame 鐵' and bob.count == 0)");
    assert_fails("ann.count = 1.5", "count must be a whole number");
    assert_fails("ann.ratio = 0 / 0", "ratio must be a finite number");
    assert_fails("ann.flag = 1", "flag must be true or false");
    assert_fails("ann.title = '\\xff'", "title must be UTF-8 text");
}

static void queries_give_the_nearest_first(void **state)
{
    (void)state;
    assert_runs("local far, near = ann:spawn('hen', 108, 100), ann:spawn('hen', 100, 101)"
                " local guard = ann:spawn('guard', 104, 100)"
                " local function is(list, ...) assert(#list == select('#', ...))"
                " for i, e in ipairs({...}) do assert(list[i] == e) end end"
                " is(ann:foes_in_circle(100, 100, 9), near, bob, far)"
                " is(ann:all_in_circle(108, 100, 6.5), far, guard, bob)"
                " is(ann:foes_in_sector(90, 9, 40), near)"
                " is(ann:foes_in_line(109, 100, 1), bob, far)"
                " is(ann:all_in_line(105, 100, 1), ann, bob, guard)"
                " is(ann:all_in_sector(0, 5, 10), ann, bob, guard)"
                " is(ann:observers(), bob) is(bob:interests(), ann) is(ann:party_members(), ann)"
                " assert(ann:distance_to(far) == 8 and ann:is_foe(far) and not ann:is_foe(guard))");
}

static void walls_block_a_line(void **state)
{
    (void)state;
    assert_runs("ann:teleport(5, 5, 'maze') bob:teleport(15, 5, 'maze')"
                " assert(not ann:has_line_to(bob)) bob:teleport(5, 15) assert(ann:has_line_to(bob))"
                " bob:teleport('town') assert(bob.scene == 'town' and bob.x == 50)");
    assert_fails("ann:damage(bob, 1)", "it is in another scene");
}

static void harm_obeys_the_games_rules(void **state)
{
    (void)state;
    SET_PARTY("ann", "pair");
    SET_PARTY("bob", "pair");
    assert_runs("assert(#ann:party_members() == 2)"
                " assert(not ann:damage(bob, 5) and not ann:apply(bob, 'stun'))"
                " assert(not ann:damage(ann:spawn('guard'), 5))"
                " assert(ann:damage(ann, 30) and bob:heal(ann, 10) and ann.hp == 80)"
                " assert(ann:apply(bob, 'haste') and bob:has_status('haste'))"
                " bob:end_status('haste') assert(not bob:has_status('haste'))");
    assert_fails("ann:damage(bob, -1)", "it must be from 0");
    assert_fails("ann:apply(bob, 'sleep')", "there is no status named \"sleep\"");
}

static void a_scripts_cast_obeys_range_and_cooldown(void **state)
{
    (void)state;
    assert_runs("assert(ann:cast('slash', bob) and bob.hp == 90)"
                " assert(select(2, ann:cast('slam', 150, 100)) == 'out_of_range')"
                " assert(ann:cast('slam', 105, 100))"
                " assert(select(2, ann:cast('nova')) == 'winding_up') bob:set_skills({'mend'})");
    cast("bob", NOVA, NULL);
    assert_refused("bob", UNKNOWN_SKILL);
}

static void calls_and_chat_reach_whom_they_name(void **state)
{
    (void)state;
    join("far", "town", 5, 5);
    assert_runs("ann:call_all('all') ann:call_others('others', 'x') ann:call_self('self', 'y')"
                " ann:call_to(sl.player('far'), 'one', 'z')"
                " ann:say('near') ann:whisper(bob, 'psst') sl.announce('everyone')");
    assert_int_equal(HEARD("ann", CALL), 2);
    assert_string_equal(LAST("ann", CALL)->call->name, "self");
    assert_int_equal(HEARD("bob", CALL), 2);
    assert_string_equal(LAST("bob", CALL)->call->name, "others");
    assert_int_equal(HEARD("far", CALL), 1);
    assert_int_equal(LAST("far", CALL)->call->caller_id, the("ann")->id);
    assert_int_equal(HEARD("bob", CHAT), 3);
    assert_int_equal(HEARD("far", CHAT), 1);
}

static void timers_restart_and_cancel(void **state)
{
    (void)state;
    reload("sl.on_timer('bell', function(e) e.hp = e.hp - 1 end)"
           "sl.on_request('set', {}, function(p) p:after(300, 'bell') end)"
           "sl.on_request('unset', {}, function(p) p:cancel('bell') end)"
           "sl.on_request('slip', {}, function(p) p:after(1, 'bel') end)");
    ask("ann", "set");
    ask("ann", "set");
    tick(2);
    assert_int_equal(the("ann")->hp, 100);
    tick(1);
    assert_int_equal(the("ann")->hp, 99);
    ask("ann", "set");
    ask("ann", "unset");
    tick(5);
    assert_int_equal(the("ann")->hp, 99);
    assert_contains(ask("ann", "slip"), "no sl.on_timer() handles \"bel\"");
}

static void events_come_in_the_order_that_they_happened(void **state)
{
    (void)state;
    reload("sl.on_login(function(p) print('login', p) end)"
           "sl.on_enter('*', function(p) print('enter', p.scene) end)"
           "sl.on_spawn('hen', function(e) print('spawn', e) end)"
           "sl.on_talk('guard', function(npc, p) print('talk', npc, p) end)"
           "sl.on_damage('hen', function(e, source, amount) print('damage', source, amount) end)"
           "sl.on_death('*', function(e, killer) print('death', e, killer) end)"
           "sl.on_hit('nova', function(caster, target) print('hit', target) end)"
           "sl.on_land('nova', function(caster, x, y, target) print('land', x, y, target) end)");
    join("cat", "town", 5, 5);
    SPAWN("coco", MONSTER, "town", 6, 5, .monster_type = "hen");
    SPAWN("gus", NPC, "town", 5, 6, .monster_type = "guard");
    ORDER("cat", INTENT, .target = "gus", .intent = INTENT(TALK_TO_ID));
    cast("cat", NOVA, NULL);
    assert_string_equal(logged_tick(), "test.lua:1: login cat\n"
                                       "test.lua:1: enter town\n"
                                       "test.lua:1: spawn coco\n"
                                       "test.lua:1: talk gus cat\n"
                                       "test.lua:1: damage cat 10\n"
                                       "test.lua:1: death coco cat\n"
                                       "test.lua:1: hit coco\n"
                                       "test.lua:1: land 5.0 5.0 nil");
}

static void a_monster_that_went_home_is_reset(void **state)
{
    (void)state;
    reload("sl.on_reset('boar', function(boar) boar.look = boar.hp end)");
    SPAWN("boris", MONSTER, "plain", 99, 100, .monster_type = "boar");
    cast("ann", SLASH, "boris");
    tick(2);
    leave("ann");
    tick(5);
    assert_int_equal(the("boris")->look, 100);
}

static void a_request_is_declined_with_its_reason(void **state)
{
    (void)state;
    assert_runs("return 'not today'");
    assert_int_equal(LAST("ann", REFUSAL)->refusal->cause, SL__REFUSAL__CAUSE__DECLINED);
    assert_string_equal(LAST("ann", REFUSAL)->refusal->detail, "not today");
    ask("ann", "other");
    assert_int_equal(LAST("ann", REFUSAL)->refusal->cause, SL__REFUSAL__CAUSE__UNKNOWN_REQUEST);
    reload("sl.on_request('buy', {'int'}, function() end)");
    ask("ann", "buy");
    assert_int_equal(LAST("ann", REFUSAL)->refusal->cause, SL__REFUSAL__CAUSE__BAD_VALUE);
}

static void saved_health_is_capped_unless_the_login_raises_the_most(void **state)
{
    stage_close(state);
    stage_open(state);
    const char *source = "sl.on_login(function(p) if p.name == 'ann' then p.max_hp = 500 end end)";
    static struct content content;
    content = *scripted_content(source, strlen(source));
    content.player.is_declared = true;
    use_content(&content);
    COMMAND(0, JOIN, .join = RECORD("ann", .scene = "plain", .position = POINT(5, 5), .hp = 400));
    COMMAND(0, JOIN, .join = RECORD("bob", .scene = "plain", .position = POINT(5, 5), .hp = 400));
    tick(1);
    assert_int_equal(the("ann")->hp, 400);
    assert_int_equal(the("bob")->hp, 100);
    assert_int_equal(the("bob")->max_hp, 100);
}

static void both_sides_of_a_trade_go_into_one_save(void **state)
{
    (void)state;
    tick(40); /* so that no other save is due */
    assert_runs("ann.count = 5 ann.count = 6 bob.flag = true");
    assert_null(world_save(the_world()));
    assert_runs("ann.count = ann.count - 2 bob.count = bob.count + 2");
    assert_non_null(world_save(the_world()));
    assert_int_equal(world_save(the_world())->n_players, 2);
}

static void a_death_in_the_last_tick_of_a_logout_is_handled(void **state)
{
    stage_close(state);
    stage_open(state);
    const char *source = "sl.on_death('player', function(p) print(p, 'pays') end)";
    const struct content *content = scripted_content(source, strlen(source));
    ((struct scene_plan *)content->scenes)[PLAIN].logout_ms = 300;
    use_content(content);
    join("ann", "plain", 100, 100);
    join("bob", "plain", 102, 100);
    SET_HP("bob", 1);
    tick(1);
    cast("ann", SNIPE, "bob");
    leave("bob");
    tick(3);
    assert_string_equal(logged_tick(), "test.lua:1: bob pays");
    tick(1);
    assert_null(world_find_name(the_world(), "bob"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        script_test(fields_tell_of_the_entity),
        script_test(fields_can_be_set),
        script_test(properties_keep_their_types),
        script_test(queries_give_the_nearest_first),
        script_test(walls_block_a_line),
        script_test(harm_obeys_the_games_rules),
        script_test(a_scripts_cast_obeys_range_and_cooldown),
        script_test(calls_and_chat_reach_whom_they_name),
        script_test(timers_restart_and_cancel),
        script_test(events_come_in_the_order_that_they_happened),
        script_test(a_monster_that_went_home_is_reset),
        script_test(a_request_is_declined_with_its_reason),
        script_test(saved_health_is_capped_unless_the_login_raises_the_most),
        script_test(both_sides_of_a_trade_go_into_one_save),
        script_test(a_death_in_the_last_tick_of_a_logout_is_handled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
