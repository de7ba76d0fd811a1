#include "stage.h"

#include <stdio.h>

#define SAY(who, SCOPE, ...)                                                                       \
    INTEND(who, SAY,                                                                               \
           .say = MAKE(SayIntent, say_intent, .scope = SL__SCOPE__SCOPE_##SCOPE,                   \
                       .text = field_of_text("hi"), __VA_ARGS__))
#define assert_notice(name, EVENT, about)                                                          \
    do {                                                                                           \
        assert_int_equal(LAST(name, SOCIAL)->social->event, SL__SOCIAL_NOTICE__EVENT__##EVENT);    \
        assert_string_equal(LAST(name, SOCIAL)->social->player_name, about);                       \
    } while (0)

static void join_three_apart(void)
{
    join("ann", "plain", 10, 10);
    join("bob", "plain", 190, 190);
    join("cat", "town", 10, 10);
}

/* Tells the world that the last tick's save is on disk. */
static void finish_save(void)
{
    const Sl__Save *save = world_save(the_world());
    assert_non_null(save);
    COMMAND(0, SAVED_THROUGH_ID, .saved_through_id = save->save_id);
    tick(1);
}

static void each_scope_reaches_its_own_audience(void **state)
{
    (void)state;
    join_three_apart();
    join("dan", "plain", 80, 10);
    SAY("ann", NEAR, );
    SAY("ann", SCENE, );
    SAY("ann", WORLD, );
    SAY("ann", WHISPER, .to_name = field_of_text("CAT"));
    tick(1);
    assert_int_equal(HEARD("ann", CHAT), 3);
    assert_int_equal(HEARD("dan", CHAT), 3);
    assert_int_equal(HEARD("bob", CHAT), 2);
    assert_int_equal(HEARD("cat", CHAT), 2);
    SAY("ann", GUILD, );
    assert_refused("ann", NOT_A_MEMBER);
    SAY("ann", WHISPER, .to_name = field_of_text("eve"));
    assert_refused("ann", NO_SUCH_TARGET);
}

static void party_forms_by_invitation_and_loses_who_logs_out(void **state)
{
    (void)state;
    join_three_apart();
    SOCIAL("cat", ACCEPT, PARTY, "ann");
    assert_refused("cat", NOT_INVITED);
    SOCIAL("ann", INVITE, PARTY, "cat");
    SOCIAL("ann", INVITE, PARTY, "cat");
    assert_refused("ann", ALREADY_INVITED);
    assert_notice("cat", INVITED, "ann");
    SOCIAL("cat", ACCEPT, PARTY, "");
    SAY("cat", PARTY, );
    tick(1);
    assert_notice("ann", JOINED, "cat");
    assert_notice("cat", MEMBER, "ann");
    assert_int_equal(HEARD("ann", CHAT), 1);
    assert_int_equal(HEARD("bob", CHAT), 0);
    leave("cat");
    tick(1);
    assert_notice("ann", LEFT, "cat");
}

static void invitation_expires_after_a_minute(void **state)
{
    (void)state;
    join_three_apart();
    SOCIAL("ann", INVITE, PARTY, "bob");
    tick(600);
    SOCIAL("bob", ACCEPT, PARTY, "ann");
    assert_refused("bob", NOT_INVITED);
}

static void party_holds_eight(void **state)
{
    (void)state;
    join("ann", "plain", 10, 10);
    for (int i = 1; i <= 8; i++) {
        char name[32];
        snprintf(name, sizeof name, "guest%d", i);
        join(name, "plain", 10, 10);
        SOCIAL("ann", INVITE, PARTY, name);
        if (i < 8)
            SOCIAL(name, ACCEPT, PARTY, "ann");
    }
    assert_refused("ann", GROUP_FULL);
}

static void guild_change_is_announced_only_once_it_is_saved(void **state)
{
    (void)state;
    join_three_apart();
    SOCIAL("ann", FOUND, GUILD, "Owls");
    tick(1);
    assert_string_equal(world_save(the_world())->players[0]->guild, "Owls");
    uint64_t save_id = world_save(the_world())->save_id;
    join("ann", "plain", 10, 10);
    tick(20);
    assert_int_equal(HEARD("ann", SOCIAL), 0);
    COMMAND(0, SAVED_THROUGH_ID, .saved_through_id = save_id);
    tick(1);
    assert_int_equal(HEARD("ann", SOCIAL), 2);
    assert_notice("ann", MEMBER, "ann");

    SOCIAL("ann", INVITE, GUILD, "cat");
    SOCIAL("cat", ACCEPT, GUILD, "ann");
    tick(1);
    assert_notice("cat", INVITED, "ann");
    finish_save();
    assert_notice("ann", JOINED, "cat");
    assert_string_equal(LAST("cat", SOCIAL)->social->guild_name, "Owls");
}

static void guild_name_is_taken_while_it_has_any_member(void **state)
{
    (void)state;
    Sl__Guilds__Guild *owls = MAKE(Guilds__Guild, guilds__guild, .name = "Owls", .member_count = 1);
    COMMAND(0, GUILDS, .guilds = MAKE(Guilds, guilds, .n_guilds = 1, .guilds = &owls));
    join("ann", "plain", 10, 10);
    SOCIAL("ann", FOUND, GUILD, "OWLS");
    assert_refused("ann", NAME_TAKEN);
    COMMAND(0, JOIN, .join = RECORD("bob", .guild = "Owls"));
    SOCIAL("bob", LEAVE, GUILD, "");
    SOCIAL("ann", FOUND, GUILD, "OWLS");
    tick(1);
    finish_save();
    assert_notice("bob", LEFT, "bob");
    assert_notice("ann", JOINED, "ann");
}

static void friendship_is_mutual_and_either_side_ends_it(void **state)
{
    (void)state;
    join_three_apart();
    SOCIAL("ann", INVITE, FRIENDS, "cat");
    SOCIAL("cat", ACCEPT, FRIENDS, "ann");
    SAY("cat", FRIENDS, );
    tick(1);
    assert_int_equal(HEARD("ann", CHAT), 1);
    assert_int_equal(HEARD("ann", SOCIAL), 0);
    assert_false(world_save(the_world())->friendships[0]->ended);
    finish_save();
    assert_notice("ann", JOINED, "cat");

    SOCIAL("ann", LEAVE, FRIENDS, "Cat");
    SAY("cat", FRIENDS, );
    tick(1);
    assert_int_equal(HEARD("ann", CHAT), 1);
    assert_true(world_save(the_world())->friendships[0]->ended);
    finish_save();
    assert_notice("cat", LEFT, "ann");
}

static void joining_player_is_told_its_friends_but_not_one_who_has_ended_it(void **state)
{
    (void)state;
    Sl__Friend *friends[] = {MAKE(Friend, friend, .player_id = player_id("bob"), .name = "bob"),
                             MAKE(Friend, friend, .player_id = player_id("cat"), .name = "cat")};
    join("cat", "plain", 10, 10);
    COMMAND(0, JOIN, .join = RECORD("ann", .n_friends = 2, .friends = friends));
    tick(1);
    assert_int_equal(HEARD("ann", SOCIAL), 1);
    assert_notice("ann", MEMBER, "bob");
}

static void friend_who_ends_it_and_leaves_in_the_tick_of_a_join_is_dropped(void **state)
{
    (void)state;
    Sl__Friend *ann = MAKE(Friend, friend, .player_id = player_id("ann"), .name = "ann");
    Sl__Friend *bob = MAKE(Friend, friend, .player_id = player_id("bob"), .name = "bob");
    COMMAND(0, JOIN, .join = RECORD("ann", .n_friends = 1, .friends = &bob));
    tick(1);
    SOCIAL("ann", LEAVE, FRIENDS, "bob");
    leave("ann");
    COMMAND(0, JOIN, .join = RECORD("bob", .n_friends = 1, .friends = &ann));
    tick(1);
    assert_int_equal(HEARD("bob", SOCIAL), 0);

    join("ann", "plain", 10, 10);
    SAY("bob", FRIENDS, );
    tick(1);
    assert_int_equal(HEARD("ann", CHAT), 0);
}

static void changes_are_refused_while_too_many_wait_for_the_disk(void **state)
{
    (void)state;
    join("ann", "plain", 10, 10);
    for (int i = 0; i < 2048; i++) {
        SOCIAL("ann", FOUND, GUILD, "Owls");
        SOCIAL("ann", LEAVE, GUILD, "");
    }
    SOCIAL("ann", FOUND, GUILD, "Owls");
    assert_refused("ann", STORAGE_BUSY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(each_scope_reaches_its_own_audience),
        stage_test(party_forms_by_invitation_and_loses_who_logs_out),
        stage_test(invitation_expires_after_a_minute),
        stage_test(party_holds_eight),
        stage_test(guild_change_is_announced_only_once_it_is_saved),
        stage_test(guild_name_is_taken_while_it_has_any_member),
        stage_test(friendship_is_mutual_and_either_side_ends_it),
        stage_test(joining_player_is_told_its_friends_but_not_one_who_has_ended_it),
        stage_test(friend_who_ends_it_and_leaves_in_the_tick_of_a_join_is_dropped),
        stage_test(changes_are_refused_while_too_many_wait_for_the_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
