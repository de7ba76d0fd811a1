#include "testing.h"

#include <sys/socket.h>
#include <unistd.h>

#include <common/array.h>

#include "send_batch.h"

enum {
    STREAM_COUNT = 3,
    TOO_LARGE_BYTES = 16 << 20,
};

/* Packet sockets, so that a read shows what one send() held. */
struct rig {
    struct send_batch batch, next;
    struct send_stream streams[STREAM_COUNT];
    int peers[STREAM_COUNT];
    size_t unsent_bytes[STREAM_COUNT];
};

static int open_rig(void **state)
{
    struct rig *rig = *state = allocate_zeroed(1, sizeof *rig);
    rig->batch.number = 1;
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        int sockets[2];
        if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, sockets) != 0)
            return -1;
        rig->streams[i] = (struct send_stream){&rig->unsent_bytes[i], .socket = sockets[0]};
        rig->peers[i] = sockets[1];
    }
    return 0;
}

static int close_rig(void **state)
{
    struct rig *rig = *state;
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        close(rig->streams[i].socket);
        close(rig->peers[i]);
    }
    send_batch_release(&rig->batch);
    send_batch_release(&rig->next);
    free(rig);
    return 0;
}

static void add(struct send_batch *batch, struct send_stream *stream, const char *text)
{
    send_batch_add(batch, stream, (const uint8_t *)text, strlen(text));
}

static void count_unsent(void *owner, const uint8_t *bytes, size_t size)
{
    (void)bytes;
    *(size_t *)owner += size;
}

static void expect_packet(int peer, const char *text)
{
    char packet[32] = "";
    assert_int_equal(read(peer, packet, sizeof packet - 1), strlen(text));
    assert_string_equal(packet, text);
}

static void what_was_not_reached_goes_first_and_shares_the_next_send(void **state)
{
    struct rig *rig = *state;
    add(&rig->batch, &rig->streams[0], "a1 ");
    add(&rig->batch, &rig->streams[1], "b1 ");
    add(&rig->batch, &rig->streams[2], "c1 ");
    send_batch_try(&rig->batch, 0);
    send_batch_hand_over(&rig->batch, &rig->next, count_unsent);
    assert_int_equal(rig->next.carried_count, 2);
    assert_false(send_batch_has(&rig->next, &rig->streams[0]));
    assert_true(send_batch_has(&rig->next, &rig->streams[1]));

    add(&rig->next, &rig->streams[0], "a2 ");
    add(&rig->next, &rig->streams[1], "b2 ");
    add(&rig->next, &rig->streams[2], "c2 ");
    add(&rig->next, &rig->streams[2], "c3 ");
    assert_int_equal(arrlenu(rig->next.writes), STREAM_COUNT);
    send_batch_try(&rig->next, 0);
    expect_packet(rig->peers[1], "b1 b2 ");
    send_batch_try(&rig->next, 1);
    expect_packet(rig->peers[2], "c1 c2 c3 ");
    send_batch_try(&rig->next, 2);
    expect_packet(rig->peers[0], "a1 ");
    expect_packet(rig->peers[0], "a2 ");
}

static void what_a_socket_refuses_goes_back_to_its_owner(void **state)
{
    struct rig *rig = *state;
    static uint8_t bytes[TOO_LARGE_BYTES];
    add(&rig->batch, &rig->streams[0], "taken");
    send_batch_add(&rig->batch, &rig->streams[1], bytes, sizeof bytes);
    send_batch_try(&rig->batch, 0);
    send_batch_try(&rig->batch, 1);
    send_batch_hand_over(&rig->batch, &rig->next, count_unsent);
    assert_int_equal(rig->unsent_bytes[0], 0);
    assert_int_equal(rig->unsent_bytes[1], sizeof bytes);
    assert_int_equal(arrlenu(rig->next.writes), 0);
}

int main(void)
{
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, open_rig, close_rig)
    const struct CMUnitTest tests[] = {
        RIG_TEST(what_was_not_reached_goes_first_and_shares_the_next_send),
        RIG_TEST(what_a_socket_refuses_goes_back_to_its_owner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
