/* Frames that break one promise each, and the mirror noticing. */
#include <stage.h>

#include <common/array.h>
#include <mirror/mirror.h>
#include <proto/changes.h>

enum {
    OWN_ID = 1,
    OTHER_ID = 2,
    STRANGER_ID = 9
};

#define FRAME(...) MAKE(Frame, frame, __VA_ARGS__)

static struct mirror *mirror;
static struct arena arena = {.max_bytes = 1 << 20};
static struct bit_writer bits;

/* With the bits written so far as its changes. */
static void apply(Sl__Frame *frame)
{
    bits_finish(&bits);
    frame->changes = (ProtobufCBinaryData){arrlenu(bits.bytes), bits.bytes};
    uint8_t packed[256];
    assert_true(sl__frame__get_packed_size(frame) <= sizeof packed);
    mirror_apply(mirror, (struct bytes){packed, sl__frame__pack(frame, packed)}, &arena);
    bits_clear(&bits);
}

/* Takes bits as text, with spaces for the reader. */
static void write_bits(const char *text)
{
    for (; *text; text++)
        if (*text != ' ')
            bits_write(&bits, *text == '1', 1);
}

static void write_enter(uint32_t id, uint32_t level)
{
    bits_write_number(&bits, id, ORDER_ID);
    bits_write_number(&bits, SL__ENTITY_KIND__KIND_PLAYER, ORDER_KIND);
    bits_write(&bits, level - 1, LEVEL_BITS);
}

static void write_standing(void)
{
    struct bit_packer packer = bits_open(&bits, MAX_MOTION_BYTES);
    motion_pack_whole(&packer, &(struct motion){.start_tick = 1}, 1);
    bits_close(&bits, packer);
}

static Sl__Welcome welcome_to(Sl__Movement movement)
{
    static float tolerances_m[] = {0.1F, 0.5F, 2};
    static uint32_t turn_steps[] = {1, 1, 1};
    return *MAKE(Welcome, welcome, .tick_hz = 10, .movement = movement, .quantum_m = 1,
                 .n_tolerances_m = 3, .tolerances_m = tolerances_m, .n_turn_steps = 3,
                 .turn_steps = turn_steps);
}

static void greet(Sl__Movement movement)
{
    mirror_destroy(mirror);
    mirror = mirror_create(NULL);
    Sl__Welcome welcome = welcome_to(movement);
    apply(FRAME(.tick = 1, .welcome = &welcome, .scene = MAKE(Scene, scene, .own_id = OWN_ID)));
    assert_int_equal(mirror_violation_count(mirror), 0);
}

/* The client's own entity at place 0, and another at place 1 and level 3. */
static void begin(void)
{
    write_bits("011");
    write_enter(OWN_ID, LEVEL_NEAR);
    write_standing();
    write_bits("1 1 1000 100 1 10000001 10000001");
    write_enter(OTHER_ID, LEVEL_FAR);
    write_standing();
    write_bits("0 1 1 1");
    greet(SL__MOVEMENT__MOVEMENT_EXTRAPOLATED);
    assert_int_equal(mirror_entity_count(mirror), 2);
}

static void assert_violated(const char *words)
{
    assert_non_null(mirror_first_violation(mirror));
    assert_contains(mirror_first_violation(mirror), words);
}

static void wrong_records_are_violations(void **state)
{
    (void)state;
    static const struct {
        const char *changes, *words;
    } cases[] = {
        {"1 1 010 110 00 0 1", "an update of an unknown entity"},
        {"1 1 1 010 110 00", "a leave of an unknown entity"},
        {"1 1 1 010 100 00", "own entity left"},
        {"1 010 101 10 00 0 1 1", "came no nearer"},
        {"1 1 1 010 101 10 00 0", "went no farther"},
        {"1 010 101 01 00 0 1 1", "without a name"},
        {"1 010 101 00 00 1 1 1000 100 0 1 1", "without health"},
        {"1 1 010 101 00 1 1 1000 100 0 1", "a name at level 3"},
        {"1 1 010 101 00 1 0 1 10000001 10000001 1", "health at level 3"},
        {"1 010 101 01 00 1 1 1000 100 1 10000001 10000001 1 1", "health at level 2"},
        {"1 1 010 101 1 10 10 1000 0 1", "out of range"}, /* a turn of one who stands */
        {"1 1 011 101 00 0", "cut short"},
        {"1 1 1 1 0000 11111111", "left over"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin();
        write_bits(cases[i].changes);
        apply(FRAME(.tick = 2));
        assert_violated(cases[i].words);
    }
}

static void a_second_enter_is_a_violation(void **state)
{
    (void)state;
    begin();
    write_bits("010");
    write_enter(OTHER_ID, LEVEL_FAR);
    apply(FRAME(.tick = 2));
    assert_violated("entered twice");
}

static void an_enter_needs_a_whole_baseline(void **state)
{
    (void)state;
    begin();
    write_bits("010");
    write_enter(STRANGER_ID, LEVEL_FAR);
    write_bits("010 10 100 100 00 0 0  0 1 1 1");
    apply(FRAME(.tick = 2));
    assert_violated("has no baseline");
}

static void frames_out_of_turn_are_violations(void **state)
{
    (void)state;
    begin();
    apply(FRAME(.tick = 1));
    assert_violated("out of order");

    begin();
    Sl__Welcome welcome = welcome_to(SL__MOVEMENT__MOVEMENT_HELD);
    apply(FRAME(.tick = 2, .welcome = &welcome));
    assert_violated("a second welcome");

    begin();
    apply(FRAME(.bye = MAKE(Bye, bye, .reason = SL__REASON__REASON_IDLE)));
    assert_int_equal(mirror_bye(mirror)->reason, SL__REASON__REASON_IDLE);
    apply(FRAME(.tick = 2));
    assert_violated("after the bye");

    mirror_destroy(mirror);
    mirror = mirror_create(NULL);
    apply(FRAME(.tick = 1));
    assert_violated("before the welcome");
}

static void apply_hit(uint32_t tick, uint32_t source_id, uint32_t subject_id)
{
    Sl__Message *message = MAKE(Message, message, .body_case = SL__MESSAGE__BODY_DAMAGE,
                                .damage = MAKE(HealthChange, health_change,
                                               .subject_id = subject_id, .source_id = source_id));
    apply(FRAME(.tick = tick, .n_messages = 1, .messages = &message));
}

static void only_the_clients_own_combat_may_be_about_a_stranger(void **state)
{
    (void)state;
    begin();
    apply_hit(2, OWN_ID, STRANGER_ID);
    apply_hit(3, STRANGER_ID, OTHER_ID);
    assert_int_equal(mirror_violation_count(mirror), 0);
    apply_hit(4, OTHER_ID, STRANGER_ID);
    assert_violated("never introduced");
}

static void the_digest_finds_a_wrong_baseline(void **state)
{
    (void)state;
    uint16_t fingerprint = motion_fingerprint(&(struct motion){.start_tick = 1});
    uint32_t digest = digest_add_entity(digest_add_entity(0, OWN_ID, LEVEL_NEAR, fingerprint),
                                        OTHER_ID, LEVEL_FAR, fingerprint);
    Sl__Frame *frame =
        FRAME(.tick = 2, .has_digest_case = SL__FRAME__HAS_DIGEST_DIGEST, .digest = digest);
    begin();
    apply(frame);
    assert_int_equal(mirror_violation_count(mirror), 0);

    write_bits("1 1 010 101 010 0100 110 100 00 0 0  0 1"); /* one quantum along x */
    frame->tick = 3;
    apply(frame);
    assert_violated("digest differs");
}

static void full_states_must_match_the_table(void **state)
{
    (void)state;
    Sl__FullState *stranger = MAKE(FullState, full_state, .id = STRANGER_ID, .x = 1);
    greet(SL__MOVEMENT__MOVEMENT_FULL_IN_SCENE);
    apply(FRAME(.tick = 2, .n_states = 1, .states = &stranger));
    assert_int_equal(mirror_violation_count(mirror) + mirror_entity_count(mirror), 0);
    write_bits("010");
    write_enter(OTHER_ID, LEVEL_FAR);
    write_bits("00 0 1 1 1");
    apply(FRAME(.tick = 3));
    assert_violated("no full state");

    greet(SL__MOVEMENT__MOVEMENT_FULL_IN_VIEW);
    apply(FRAME(.tick = 2, .n_states = 1, .states = &stranger));
    assert_violated("unknown entity");
}

static void fields_and_messages_of_a_later_server_are_skipped(void **state)
{
    (void)state;
    static const uint8_t frame[] = {0x08, 2, 0x1a, 3, 0xf2, 0x01, 0, 0xf8, 0x01, 7};
    begin();
    mirror_apply(mirror, (struct bytes){frame, sizeof frame}, &arena);
    assert_int_equal(mirror_tick(mirror), 2);
    assert_int_equal(mirror_violation_count(mirror), 0);
    mirror_apply(mirror, (struct bytes){frame, sizeof frame - 1}, &arena);
    assert_violated("cannot be decoded");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_records_are_violations),
        cmocka_unit_test(a_second_enter_is_a_violation),
        cmocka_unit_test(an_enter_needs_a_whole_baseline),
        cmocka_unit_test(frames_out_of_turn_are_violations),
        cmocka_unit_test(only_the_clients_own_combat_may_be_about_a_stranger),
        cmocka_unit_test(the_digest_finds_a_wrong_baseline),
        cmocka_unit_test(full_states_must_match_the_table),
        cmocka_unit_test(fields_and_messages_of_a_later_server_are_skipped),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mirror_destroy(mirror);
    arena_free(&arena);
    arrfree(bits.bytes);
    return failures;
}
