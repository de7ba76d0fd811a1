#include "stage.h"

enum {
    GOLD,
    MANA,
    HEAT,
    IS_VIP,
    TITLE,
    RAGE,
    PROPERTY_COUNT
};

static const struct property declared[PROPERTY_COUNT] = {
    [GOLD] = {"gold", PROPERTY_INT, .default_value.integer = 5, .is_saved = true},
    [MANA] = {"mana", PROPERTY_INT, .default_value.integer = 20, .has_max = true, .max = 20,
              .regen_per_s = 1, .is_saved = true},
    [HEAT] = {"heat", PROPERTY_FLOAT, .has_max = true, .max = 1.5, .regen_per_s = -0.5,
              .is_saved = true},
    [IS_VIP] = {"is_vip", PROPERTY_BOOL, .is_saved = true},
    [TITLE] = {"title", PROPERTY_TEXT, .default_value.text = "", .is_saved = true},
    [RAGE] = {"rage", PROPERTY_INT, .has_max = true, .max = 100, .regen_per_s = -1},
};

#define VALUE(TYPE, ...) MAKE(Value, value, .type_case = SL__VALUE__TYPE_##TYPE, __VA_ARGS__)
#define INTEGER(x) VALUE(INTEGER, .integer = (x))
#define NUMBER(x) VALUE(NUMBER, .number = (x))
#define FLAG(x) VALUE(FLAG, .flag = (x))
#define TEXT(x) VALUE(TEXT, .text = field_of_text(x))

static void declare(const struct property *properties, size_t count)
{
    sample_tables()->properties = properties;
    sample_tables()->property_count = count;
}

static int open_with_ann(void **state)
{
    stage_open(state);
    declare(declared, PROPERTY_COUNT);
    join("ann", "plain", 10, 10);
    return 0;
}

static void set(const char *name, const char *property, Sl__Value *value)
{
    Sl__NamedValue *named = MAKE(NamedValue, named_value, .name = (char *)property, .value = value);
    SET(name, .n_properties = 1, .properties = &named);
}

static union property_value get(const char *name, size_t index)
{
    return world_property(the_world(), the(name)->slot, index);
}

static void set_one_of_each(void)
{
    set("ann", "gold", INTEGER(-MAX_PROPERTY_INTEGER));
    set("ann", "heat", NUMBER(1.25));
    set("ann", "is_vip", FLAG(true));
    set("ann", "title", TEXT("Grüne Dame"));
    set("ann", "rage", INTEGER(9));
}

static void each_type_holds_its_value(void **state)
{
    (void)state;
    set_one_of_each();
    tick(1);
    assert_true(get("ann", GOLD).integer == -MAX_PROPERTY_INTEGER);
    assert_near(get("ann", HEAT).number, 1.2, 1e-9);
    assert_int_equal(get("ann", IS_VIP).integer, 1);
    assert_string_equal(get("ann", TITLE).text, "Grüne Dame");
}

static void value_of_another_type_is_refused(void **state)
{
    (void)state;
    char too_long[MAX_PROPERTY_TEXT_BYTES + 2] = {0};
    memset(too_long, 'a', sizeof too_long - 1);
    const struct {
        const char *property;
        Sl__Value *value;
    } bad[] = {
        {"gold", NUMBER(0.5)},     {"gold", INTEGER(MAX_PROPERTY_INTEGER + 1)},
        {"gold", TEXT("7")},       {"heat", NUMBER((double)NAN)},
        {"is_vip", INTEGER(1)},    {"title", TEXT("\xff")},
        {"title", TEXT(too_long)}, {"title", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        set("ann", bad[i].property, bad[i].value);
        tick(1);
        assert_contains(order_error(), "not of its property's type");
        assert_int_equal(the("ann")->property_count, 0);
    }
}

static void number_with_a_max_is_held_between_zero_and_that(void **state)
{
    (void)state;
    set("ann", "mana", INTEGER(-3));
    set("ann", "heat", NUMBER(99));
    tick(1);
    assert_int_equal(get("ann", MANA).integer, 0);
    assert_near(get("ann", HEAT).number, 1.45, 1e-9);
}

static void integer_gains_its_regen_in_exactly_a_second(void **state)
{
    (void)state;
    set("ann", "mana", INTEGER(0));
    tick(9);
    assert_int_equal(get("ann", MANA).integer, 0);
    tick(1);
    assert_int_equal(get("ann", MANA).integer, 1);
    tick(100);
    assert_int_equal(get("ann", MANA).integer, 11);
}

static void value_that_regenerates_to_its_default_costs_nothing_more(void **state)
{
    (void)state;
    set("ann", "mana", INTEGER(18));
    set("ann", "heat", NUMBER(1));
    tick(25);
    assert_int_equal(get("ann", MANA).integer, 20);
    assert_near(get("ann", HEAT).number, 0, 0);
    assert_int_equal(the("ann")->property_count, 0);
    assert_int_equal(world_scene(the_world(), PLAIN).changed.count, 0);
}

static void logout_keeps_only_the_saved_values(void **state)
{
    (void)state;
    set_one_of_each();
    assert_int_equal(log_out("ann")->n_properties, 4);
    restart();
    log_in("ann");
    tick(1);
    assert_true(get("ann", GOLD).integer == -MAX_PROPERTY_INTEGER);
    assert_near(get("ann", HEAT).number, 1.15, 1e-9);
    assert_int_equal(get("ann", IS_VIP).integer, 1);
    assert_string_equal(get("ann", TITLE).text, "Grüne Dame");
    assert_int_equal(get("ann", RAGE).integer, 0);
}

static size_t count_saves_in_three_seconds(void)
{
    size_t count = 0;
    for (int i = 0; i < 30; i++) {
        tick(1);
        count += world_save(the_world()) != NULL;
    }
    return count;
}

static void only_a_saved_value_makes_an_autosave(void **state)
{
    (void)state;
    set("ann", "rage", INTEGER(100));
    tick(30);
    assert_int_equal(count_saves_in_three_seconds(), 0);
    assert_int_equal(get("ann", RAGE).integer, 94);
    set("ann", "mana", INTEGER(0));
    tick(30);
    assert_int_equal(count_saves_in_three_seconds(), 1);
}

static void saved_values_follow_their_names_when_rows_move(void **state)
{
    (void)state;
    set("ann", "gold", INTEGER(70));
    set("ann", "title", TEXT("Sir"));
    log_out("ann");
    restart();
    const struct property moved[] = {declared[TITLE], declared[RAGE], declared[GOLD]};
    declare(moved, COUNT_OF(moved));
    log_in("ann");
    tick(1);
    assert_string_equal(get("ann", 0).text, "Sir");
    assert_int_equal(get("ann", 2).integer, 70);
    restart();
}

/* Ann saves 70 gold, plays for a while under that table, and comes back under the first. */
static int64_t gold_after_a_stay_under(const struct property *property)
{
    set("ann", "gold", INTEGER(70));
    log_out("ann");
    restart();
    declare(property, 1);
    log_in("ann");
    log_out("ann");
    restart();
    declare(declared, PROPERTY_COUNT);
    log_in("ann");
    tick(1);
    return get("ann", GOLD).integer;
}

static void value_that_the_table_has_lost_is_kept(void **state)
{
    (void)state;
    assert_int_equal(gold_after_a_stay_under(&declared[TITLE]), 70);
}

static void value_is_kept_while_its_row_has_another_type_or_is_not_saved(void **state)
{
    (void)state;
    const struct property flag = {"gold", PROPERTY_BOOL, .is_saved = true};
    const struct property unsaved = {"gold", PROPERTY_INT, .is_saved = false};
    assert_int_equal(gold_after_a_stay_under(&flag), 70);
    assert_int_equal(gold_after_a_stay_under(&unsaved), 70);
}

static void saved_value_is_held_to_a_lowered_max(void **state)
{
    (void)state;
    const struct property capped = {"gold", PROPERTY_INT, .has_max = true, .max = 50,
                                    .is_saved = true};
    assert_int_equal(gold_after_a_stay_under(&capped), 50);
}

static void monster_respawns_with_the_defaults(void **state)
{
    (void)state;
    SPAWN("rat", MONSTER, "plain", 50, 50, .respawn_ms = 500);
    set("rat", "title", TEXT("King"));
    SET_HP("rat", 0);
    tick(1);
    assert_string_equal(get("rat", TITLE).text, "King");
    tick(5);
    assert_string_equal(get("rat", TITLE).text, "");
}

static uint64_t hash_after_setting(const char *property, Sl__Value *value)
{
    restart();
    join("ann", "plain", 10, 10);
    set("ann", property, value);
    tick(1);
    return world_hash(the_world());
}

static void hash_notices_a_value_but_not_one_at_its_default(void **state)
{
    (void)state;
    uint64_t plain = hash_after_setting("gold", INTEGER(5));
    assert_true(hash_after_setting("heat", NUMBER(-0.0)) == plain);
    assert_true(hash_after_setting("gold", INTEGER(6)) != plain);
    assert_true(hash_after_setting("title", TEXT("a")) != hash_after_setting("title", TEXT("b")));
}

#define ann_test(test) cmocka_unit_test_setup_teardown(test, open_with_ann, stage_close)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ann_test(each_type_holds_its_value),
        ann_test(value_of_another_type_is_refused),
        ann_test(number_with_a_max_is_held_between_zero_and_that),
        ann_test(integer_gains_its_regen_in_exactly_a_second),
        ann_test(value_that_regenerates_to_its_default_costs_nothing_more),
        ann_test(logout_keeps_only_the_saved_values),
        ann_test(only_a_saved_value_makes_an_autosave),
        ann_test(saved_values_follow_their_names_when_rows_move),
        ann_test(value_that_the_table_has_lost_is_kept),
        ann_test(value_is_kept_while_its_row_has_another_type_or_is_not_saved),
        ann_test(saved_value_is_held_to_a_lowered_max),
        ann_test(monster_respawns_with_the_defaults),
        ann_test(hash_notices_a_value_but_not_one_at_its_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
