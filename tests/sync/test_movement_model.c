/* The bit codes and the movement model, against vectors that other languages' clients share. */
#include <testing.h>

#include <jansson.h>

#include <common/array.h>
#include <common/random.h>
#include <mirror/mirror.h>
#include <proto/changes.h>
#include <proto/heading.h>

#define FOLDER SOURCE_DIR "/tests/sync/"

static json_t *vectors;

static json_int_t number(const json_t *row, const char *key)
{
    assert_true(json_is_integer(json_object_get(row, key)));
    return json_integer_value(json_object_get(row, key));
}

static void for_each_vector(const char *list, void (*check)(const json_t *row))
{
    const json_t *rows = json_object_get(vectors, list);
    assert_true(json_array_size(rows) > 0);
    for (size_t i = 0; i < json_array_size(rows); i++)
        check(json_array_get(rows, i));
}

static void check_sine(const json_t *row)
{
    assert_int_equal(heading_sine((uint16_t)number(row, "heading")), number(row, "sine"));
}

static void check_position(const json_t *row)
{
    struct motion motion = {
        .start_tick = (uint32_t)number(row, "start_tick"),
        .start = {(int32_t)number(row, "x"), (int32_t)number(row, "y")},
        .leg = {(int32_t)number(row, "leg_x"), (int32_t)number(row, "leg_y")},
        .speed = (uint32_t)number(row, "speed"),
        .heading = (uint16_t)number(row, "heading"),
        .gait = (uint8_t)number(row, "gait"),
    };
    struct int_point spot = motion_position(&motion, (uint32_t)number(row, "tick"));
    assert_int_equal(spot.x, json_integer_value(json_array_get(json_object_get(row, "at"), 0)));
    assert_int_equal(spot.y, json_integer_value(json_array_get(json_object_get(row, "at"), 1)));
    assert_int_equal(motion_fingerprint(&motion), number(row, "fingerprint"));
}

static struct mirror *replay(const char *file)
{
    static uint8_t recorded[1 << 16];
    char *path = format_text(FOLDER "%s", file);
    FILE *input = fopen(path, "rb");
    assert_non_null(input);
    struct bytes stream = {recorded, fread(recorded, 1, sizeof recorded, input)}, body;
    fclose(input);
    free(path);

    struct mirror *mirror = mirror_create(NULL);
    struct arena arena = {.max_bytes = 1 << 20};
    while (frame_take(&stream, MAX_SERVER_FRAME_BYTES, &body) == FRAME_READY)
        mirror_apply(mirror, body, &arena);
    arena_free(&arena);
    return mirror;
}

static void check_stream(const json_t *row)
{
    struct mirror *mirror = replay(json_string_value(json_object_get(row, "file")));
    const json_t *entities = json_object_get(row, "entities");
    assert_int_equal(mirror_violation_count(mirror), 0);
    assert_int_equal(mirror_tick(mirror), number(row, "tick"));
    assert_int_equal(mirror_entity_count(mirror), json_array_size(entities));
    for (size_t place = 0; place < json_array_size(entities); place++) {
        const json_t *expected = json_array_get(entities, place);
        struct mirrored_entity entity = mirror_entity_at(mirror, place, mirror_tick(mirror));
        float quantum_m = mirror_welcome(mirror)->quantum_m;
        assert_int_equal(entity.id, number(expected, "id"));
        assert_int_equal(entity.level, number(expected, "level"));
        assert_near(entity.position.x / quantum_m, number(expected, "x"), 0);
        assert_near(entity.position.y / quantum_m, number(expected, "y"), 0);
        if (entity.level <= LEVEL_MIDDLE)
            assert_string_equal(entity.name, json_string_value(json_object_get(expected, "name")));
        if (entity.level == LEVEL_NEAR)
            assert_int_equal(entity.hp, number(expected, "hp"));
    }
    mirror_destroy(mirror);
}

static void model_matches_the_shared_vectors(void **state)
{
    (void)state;
    for_each_vector("sines", check_sine);
    for_each_vector("positions", check_position);
}

static void streams_of_version_1_still_decode(void **state)
{
    (void)state;
    for_each_vector("streams", check_stream);
}

static void every_heading_survives_its_direction_and_its_degrees(void **state)
{
    (void)state;
    for (uint32_t heading = 0; heading < HEADING_TURN; heading++) {
        struct vec2 direction = heading_direction((uint16_t)heading);
        assert_near(direction.y, sin(heading * 2 * M_PI / HEADING_TURN), 1e-7);
        assert_int_equal(heading_of(direction), heading);
        assert_int_equal(heading_from_degrees(heading_to_degrees((uint16_t)heading)), heading);
    }
    assert_int_equal(heading_from_degrees(-450), 3 * HEADING_QUARTER_TURN);
    assert_int_equal(heading_of((struct vec2){0}), 0);
}

static struct bit_reader read_back(struct bit_writer *writer)
{
    bits_finish(writer);
    return (struct bit_reader){.source = {writer->bytes, arrlenu(writer->bytes)}};
}

static void numbers_of_every_size_read_back_at_every_alignment(void **state)
{
    (void)state;
    struct bit_writer writer = {0};
    struct rng rng = rng_seeded(1, 0);
    for (uint32_t i = 0; i < 20000; i++) {
        uint32_t order = rng_below(&rng, 16), lead = 1 + rng_below(&rng, 32);
        uint32_t value = i % 8 ? (uint32_t)rng_next(&rng) >> rng_below(&rng, 32) : UINT32_MAX;
        bits_clear(&writer);
        bits_write(&writer, 0, lead);
        bits_write_number(&writer, value, order);
        assert_int_equal(bits_written(&writer), lead + bits_of_number(value, order));
        bits_write_signed(&writer, (int32_t)value, order);

        struct bit_reader reader = read_back(&writer);
        assert_int_equal(bits_read(&reader, lead), 0);
        assert_int_equal(bits_read_number(&reader, order), value);
        assert_int_equal(bits_read_signed(&reader, order), (int32_t)value);
        assert_false(reader.failed);
        bits_read(&reader, 8);
        assert_true(reader.failed);
    }
    arrfree(writer.bytes);
}

static void the_worked_turn_of_the_protocol_page_is_right(void **state)
{
    (void)state;
    static const uint8_t changes[] = {0xd2, 0x68, 0xb6, 0x80};
    struct bit_reader reader = {.source = {changes, sizeof changes}};
    static const uint32_t counts[] = {0, 0, 1};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_int_equal(bits_read_number(&reader, ORDER_COUNT), counts[i]);
    assert_int_equal(bits_read_number(&reader, ORDER_GAP), 5);

    struct motion motion = {
        100, {3200, 3200}, .speed = 4096, .heading = 5456, MOTION_ALONG_HEADING};
    struct motion turned = {
        107, {3299, 3252}, .speed = 4096, .heading = 3408, MOTION_ALONG_HEADING};
    assert_int_equal(motion_read(&reader, &motion, &(struct motion_context){107, true, 2}),
                     MOTION_TURN);
    assert_true(motion_equals(&motion, &turned));
    assert_int_equal(bits_read(&reader, 2), 1);
}

int main(void)
{
    vectors = json_load_file(FOLDER "movement_vectors.json", 0, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(model_matches_the_shared_vectors),
        cmocka_unit_test(streams_of_version_1_still_decode),
        cmocka_unit_test(every_heading_survives_its_direction_and_its_degrees),
        cmocka_unit_test(numbers_of_every_size_read_back_at_every_alignment),
        cmocka_unit_test(the_worked_turn_of_the_protocol_page_is_right),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    json_decref(vectors);
    return failures;
}
