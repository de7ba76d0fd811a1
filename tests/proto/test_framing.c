#include "testing.h"

#include <common/array.h>
#include <proto/arena.h>
#include <proto/control.pb-c.h>

static uint8_t *framed_query(size_t subject_count)
{
    Sl__TruthQuery query = SL__TRUTH_QUERY__INIT;
    for (size_t i = 0; i < subject_count; i++)
        arrput(query.subjects, "ann");
    query.n_subjects = subject_count;
    uint8_t *stream = NULL;
    frame_append(&stream, &query.base);
    arrfree(query.subjects);
    return stream;
}

static void a_frame_is_ready_only_with_its_last_byte(void **state)
{
    (void)state;
    uint8_t *bytes = framed_query(100);
    struct bytes stream, body;
    for (size_t size = 0; size < arrlenu(bytes); size++) {
        stream = (struct bytes){bytes, size};
        assert_int_equal(frame_take(&stream, 500, &body), FRAME_INCOMPLETE);
        assert_int_equal(stream.size, size);
    }
    stream = (struct bytes){bytes, arrlenu(bytes)};
    assert_int_equal(frame_take(&stream, 500, &body), FRAME_READY);
    assert_int_equal(body.size, 500);
    assert_int_equal(stream.size, 0);
    arrfree(bytes);
}

static void a_frame_is_too_large_before_its_body_comes(void **state)
{
    (void)state;
    uint8_t prefix[MAX_VARINT_BYTES];
    struct bytes body, stream = {prefix, varint_write(prefix, 501)};
    assert_int_equal(frame_take(&stream, 500, &body), FRAME_TOO_LARGE);
}

static void a_length_that_never_ends_is_refused(void **state)
{
    (void)state;
    const uint8_t padding[] = {0x80, 0x80, 0x80, 0x80, 0x80, 0x80};
    struct bytes body, stream = {padding, sizeof padding};
    assert_int_equal(frame_take(&stream, 500, &body), FRAME_TOO_LARGE);
}

static void an_arena_grows_to_its_limit_and_no_further(void **state)
{
    (void)state;
    uint8_t *bytes = framed_query(1000);
    struct bytes body, stream = {bytes, arrlenu(bytes)};
    assert_int_equal(frame_take(&stream, SIZE_MAX, &body), FRAME_READY);

    struct arena roomy = {.max_bytes = 1 << 20}, tight = {.max_bytes = 8 << 10};
    const Sl__TruthQuery *query = arena_unpack(&roomy, &sl__truth_query__descriptor, body);
    assert_non_null(query);
    assert_int_equal(query->n_subjects, 1000);
    assert_string_equal(query->subjects[999], "ann");
    assert_null(arena_unpack(&tight, &sl__truth_query__descriptor, body));
    assert_true(tight.capacity_bytes <= tight.max_bytes);

    arena_free(&roomy);
    arena_free(&tight);
    arrfree(bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_ready_only_with_its_last_byte),
        cmocka_unit_test(a_frame_is_too_large_before_its_body_comes),
        cmocka_unit_test(a_length_that_never_ends_is_refused),
        cmocka_unit_test(an_arena_grows_to_its_limit_and_no_further),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
