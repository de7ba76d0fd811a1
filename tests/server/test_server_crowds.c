/* Nobody loses a connection to what others do, and what waits for a client stays bounded. */
#include <common/array.h>
#include <sync/sync.h>

#include "stage.h"

static struct player **join_crowd(size_t count)
{
    struct player **crowd = NULL;
    for (size_t i = 0; i < count; i++) {
        char *name = format_text("p%zu", i);
        arrput(crowd, begin_login(name, ""));
        free(name);
    }
    run_ticks(1);
    return crowd;
}

/* It lasts until the next call. */
static const char *line_of(size_t size)
{
    static char line[MAX_CHAT_BYTES + 1];
    memset(line, 'x', size);
    line[size] = '\0';
    return line;
}

/* Runs a tick, after which the server may hold this much for each of so many listeners. */
static void run_bounded_tick(size_t listener_count)
{
    run_ticks(1);
    assert_nobody_dropped();
    assert_true(counter("sync_queued_bytes", NULL) + counter("backlog_bytes", NULL) <=
                (double)listener_count * SYNC_MAX_QUEUE_BYTES);
}

static size_t count_refusals(struct player **crowd)
{
    size_t count = 0;
    for (size_t i = 0; i < arrlenu(crowd); i++)
        count += crowd[i]->refusal_count;
    return count;
}

static void thirty_whisperers_are_pushed_back_and_their_victim_stays(void **state)
{
    (void)state;
    struct player *victim = join("Victim"), **crowd = join_crowd(30);
    for (size_t i = 0; i < arrlenu(crowd); i++)
        for (int line = 0; line < CHAT_BURST; line++)
            say(crowd[i]->client, SL__SCOPE__SCOPE_WHISPER, "Victim", line_of(MAX_CHAT_BYTES));
    run_bounded_tick(1);

    /* Its own refusal doesn't wait behind them. */
    say(victim->client, SL__SCOPE__SCOPE_WHISPER, "nobody", "help");
    assert_refused(victim, CAUSE(NO_SUCH_TARGET));
    for (int tick = 0; tick < 10 * TICK_HZ; tick++)
        run_bounded_tick(1);

    /* No line vanished: each was delivered, or its sender was told. */
    assert_true(count_refusals(crowd) > 0);
    assert_int_equal(victim->chat_count + count_refusals(crowd), 30 * CHAT_BURST);
    assert_playing(victim);
    arrfree(crowd);
}

static void guild_of_two_hundred_who_all_talk_stays_connected(void **state)
{
    (void)state;
    struct player **crowd = join_crowd(200);
    for (size_t i = 0; i < arrlenu(crowd); i++) {
        Sl__Settings settings = SL__SETTINGS__INIT;
        settings.has_guild_case = SL__SETTINGS__HAS_GUILD_GUILD;
        settings.guild = "Owls";
        Sl__Order order = SL__ORDER__INIT;
        order.subject = format_text("p%zu", i);
        order.body_case = SL__ORDER__BODY_SET;
        order.set = &settings;
        queue_order(&order);
        free(order.subject);
    }
    run_ticks(2);

    /* Each says 250 bytes a second, which is more in all than a client's budget. */
    for (size_t tick = 0; tick < (size_t)13 * TICK_HZ; tick++) {
        for (size_t i = tick % TICK_HZ; i < arrlenu(crowd); i += TICK_HZ)
            say(crowd[i]->client, SL__SCOPE__SCOPE_GUILD, "", line_of(250));
        run_bounded_tick(arrlenu(crowd));
    }
    assert_true(count_refusals(crowd) > 0);
    for (size_t i = 0; i < arrlenu(crowd); i++)
        assert_true(crowd[i]->chat_count > 1000);
    arrfree(crowd);
}

static void write_table(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

/* Within a metre of the hero. */
static struct player *join_among_monsters(const char *type, size_t count)
{
    write_table("world/skills.csv", "name,shape,range,radius,damage,cooldown_ms\n"
                                    "blast,circle,0,10,100,0\n"
                                    "bite,single,3,,1,500\n");
    write_table("world/monsters.csv", "name,hp,aggro,skills\nbiter,10,10,bite\nsheep,10,0,\n");
    start_server(NULL);
    struct player *hero = join("Hero");
    teleport("Hero", 100, 100);
    Sl__Settings settings = SL__SETTINGS__INIT;
    settings.has_max_hp_case = SL__SETTINGS__HAS_MAX_HP_MAX_HP;
    settings.has_hp_case = SL__SETTINGS__HAS_HP_HP;
    settings.max_hp = settings.hp = 1000000;
    Sl__Order order = SL__ORDER__INIT;
    order.subject = "Hero";
    order.body_case = SL__ORDER__BODY_SET;
    order.set = &settings;
    queue_order(&order);

    Sl__Spawn spawn = SL__SPAWN__INIT;
    spawn.kind = SL__ENTITY_KIND__KIND_MONSTER;
    spawn.monster_type = (char *)type;
    spawn.place = &(Sl__Place)SL__PLACE__INIT;
    spawn.place->position = &(Sl__Point)SL__POINT__INIT;
    spawn.place->position->y = 100;
    order.subject = "";
    order.body_case = SL__ORDER__BODY_SPAWN;
    order.spawn = &spawn;
    for (size_t i = 0; i < count; i++) {
        spawn.place->position->x = 100 + (float)i / (float)count;
        queue_order(&order);
    }
    run_bounded_tick(1);
    return hero;
}

/* Its own chat waits its turn behind the combat that is queued already. */
static void assert_is_heard(struct player *hero)
{
    say(hero->client, SL__SCOPE__SCOPE_NEAR, "", "still here");
    for (int tick = 0; tick < 5 * TICK_HZ && hero->chat_count == 0; tick++)
        run_bounded_tick(1);
    assert_int_equal(hero->chat_count, 1);
    assert_int_equal(mirror_violation_count(client_mirror(hero->client)), 0);
}

static void player_whom_five_thousand_monsters_bite_stays(void **state)
{
    (void)state;
    struct player *hero = join_among_monsters("biter", 5000);
    for (int tick = 0; tick < 5 * TICK_HZ; tick++)
        run_bounded_tick(1);
    assert_true(counter("casts_total", NULL) > 30000);
    assert_is_heard(hero);
}

static void player_whose_blast_kills_twelve_thousand_stays(void **state)
{
    (void)state;
    struct player *hero = join_among_monsters("sheep", 12000);
    Sl__Intent blast = SL__INTENT__INIT;
    blast.action_case = SL__INTENT__ACTION_CAST;
    blast.cast = &(Sl__CastIntent)SL__CAST_INTENT__INIT;
    client_send_intent(hero->client, &blast);
    for (int tick = 0; tick < 3 * TICK_HZ; tick++)
        run_bounded_tick(1);
    assert_near(counter("deaths_total", NULL), 12000, 0);
    assert_is_heard(hero);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(thirty_whisperers_are_pushed_back_and_their_victim_stays),
        stage_test(guild_of_two_hundred_who_all_talk_stays_connected),
        folder_test(player_whom_five_thousand_monsters_bite_stays),
        folder_test(player_whose_blast_kills_twelve_thousand_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
