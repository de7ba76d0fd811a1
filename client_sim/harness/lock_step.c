#include <harness/lock_step.h>

#include <assert.h>

#include <common/array.h>

/* Keeps a request well below the channel's limit. */
enum {
    MAX_CLIENTS_PER_AWAIT = 4096
};

struct member {
    struct client *client;
    uint64_t awaited_messages;
    uint32_t silent_ticks;
    bool stalled;
};

struct lock_step {
    struct control_link *link;
    struct member *members;          /* growable, in the order they were added */
    Sl__Await__Client *awaited;      /* growable: the Await being put together */
    uint32_t place_of_port[1 << 16]; /* in the last Stepped; may be stale */
};

struct lock_step *lock_step_create(struct control_link *link)
{
    struct lock_step *driver = allocate_zeroed(1, sizeof *driver);
    driver->link = link;
    return driver;
}

void lock_step_destroy(struct lock_step *driver)
{
    if (!driver)
        return;
    arrfree(driver->members);
    arrfree(driver->awaited);
    free(driver);
}

void lock_step_add(struct lock_step *driver, struct client *client)
{
    arrput(driver->members, (struct member){.client = client});
}

/* From the back, since a client is most often awaited just after it is added. */
static struct member *member_of(struct lock_step *driver, const struct client *client)
{
    size_t count = arrlenu(driver->members);
    while (count && driver->members[count - 1].client != client)
        count--;
    assert(count);
    return &driver->members[count - 1];
}

static void list_for_await(struct lock_step *driver, struct member *member, bool closed)
{
    Sl__Await__Client entry = SL__AWAIT__CLIENT__INIT;
    entry.port = client_local_port(member->client);
    entry.message_count = client_traffic(member->client).sent_messages;
    entry.closed = closed;
    arrput(driver->awaited, entry);
    member->awaited_messages = entry.message_count;
    member->silent_ticks = 0;
}

static void list_if_it_spoke(struct lock_step *driver, struct member *member)
{
    if (client_traffic(member->client).sent_messages > member->awaited_messages &&
        client_finish_sending(member->client))
        list_for_await(driver, member, false);
}

static bool await_listed(struct lock_step *driver, struct failure *failure)
{
    Sl__Await__Client *entries[MAX_CLIENTS_PER_AWAIT];
    Sl__Await await = SL__AWAIT__INIT;
    await.clients = entries;
    Sl__ControlRequest request = SL__CONTROL_REQUEST__INIT;
    request.body_case = SL__CONTROL_REQUEST__BODY_AWAIT;
    request.await = &await;

    bool awaited = true;
    size_t count = arrlenu(driver->awaited);
    for (size_t i = 0; i < count && awaited; i++) {
        entries[await.n_clients++] = &driver->awaited[i];
        if (await.n_clients == MAX_CLIENTS_PER_AWAIT || i + 1 == count) {
            awaited = control_link_call(driver->link, &request, failure) != NULL;
            await.n_clients = 0;
        }
    }
    arrclear(driver->awaited);
    return awaited;
}

bool lock_step_await(struct lock_step *driver, struct client *client, struct failure *failure)
{
    list_if_it_spoke(driver, member_of(driver, client));
    return await_listed(driver, failure);
}

static bool await_all(struct lock_step *driver, struct failure *failure)
{
    for (size_t i = 0; i < arrlenu(driver->members); i++)
        list_if_it_spoke(driver, &driver->members[i]);
    return await_listed(driver, failure);
}

bool lock_step_remove(struct lock_step *driver, struct client *client, struct failure *failure)
{
    /* Closing with unread input resets the connection, which could lose its last messages. */
    bool awaited = lock_step_await(driver, client, failure);
    struct member *member = member_of(driver, client);
    if (awaited && client_state(client) == CLIENT_OPEN)
        list_for_await(driver, member, true);
    client_close(client);
    size_t place = (size_t)(member - driver->members);
    arrdel(driver->members, place);
    return awaited && await_listed(driver, failure);
}

void lock_step_stall(struct lock_step *driver, struct client *client, bool stalled)
{
    member_of(driver, client)->stalled = stalled;
    Sl__Stall stall = SL__STALL__INIT;
    stall.port = client_local_port(client);
    stall.stalled = stalled;
    Sl__ControlRequest request = SL__CONTROL_REQUEST__INIT;
    request.body_case = SL__CONTROL_REQUEST__BODY_STALL;
    request.stall = &stall;
    control_link_queue(driver->link, &request);
}

static void ping_if_idle(struct member *member)
{
    const Sl__Welcome *welcome = mirror_welcome(client_mirror(member->client));
    uint32_t interval_ticks = CLIENT_PING_INTERVAL_S * (welcome ? welcome->tick_hz : 1);
    bool spoke = client_traffic(member->client).sent_messages > member->awaited_messages;
    if (!spoke && ++member->silent_ticks >= interval_ticks)
        client_ping(member->client);
}

/* The server keeps writing its backlog as we read, so one client at a time cannot deadlock. */
static void read_clients(struct lock_step *driver, const Sl__Stepped *stepped)
{
    for (uint32_t i = 0; i < stepped->n_ports; i++)
        driver->place_of_port[(uint16_t)stepped->ports[i]] = i;
    for (size_t i = 0; i < arrlenu(driver->members); i++) {
        const struct member *member = &driver->members[i];
        uint16_t port = client_local_port(member->client);
        uint32_t place = driver->place_of_port[port];
        bool connected = place < stepped->n_ports && stepped->ports[place] == port;
        if (!member->stalled)
            client_read_until(member->client, connected ? stepped->sent_bytes[place] : UINT64_MAX);
    }
}

const Sl__Stepped *lock_step_tick(struct lock_step *driver, struct failure *failure)
{
    for (size_t i = 0; i < arrlenu(driver->members); i++)
        ping_if_idle(&driver->members[i]);
    if (!await_all(driver, failure))
        return NULL;

    Sl__ControlRequest request = SL__CONTROL_REQUEST__INIT;
    request.body_case = SL__CONTROL_REQUEST__BODY_STEP;
    request.step = &(Sl__Empty)SL__EMPTY__INIT;
    const Sl__ControlReply *reply = control_link_call(driver->link, &request, failure);
    if (!reply)
        return NULL;
    read_clients(driver, reply->stepped);
    return reply->stepped;
}
