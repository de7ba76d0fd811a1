#include <harness/control_link.h>

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include <common/array.h>
#include <proto/arena.h>

enum {
    WAIT_LIMIT_S = 120,
    READ_CHUNK_BYTES = 64 << 10,
    MAX_UNPACKED_REPLY_BYTES = 1 << 30
};

struct control_link {
    int socket;
    uint8_t *requests, *replies; /* growable */
    size_t sent_bytes;           /* of `requests` */
    size_t unanswered_count;
    struct arena arena;
};

struct control_link *control_link_open(const struct address *address, struct failure *failure)
{
    int fd = socket(address->storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || connect(fd, address_raw(address), address->size) != 0) {
        failed(failure, "cannot reach the control channel at %s: %s", address->text,
               strerror(errno));
        if (fd >= 0)
            close(fd);
        return NULL;
    }
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    struct control_link *link = allocate_zeroed(1, sizeof *link);
    link->socket = fd;
    link->arena.max_bytes = MAX_UNPACKED_REPLY_BYTES;
    return link;
}

void control_link_close(struct control_link *link)
{
    if (!link)
        return;
    close(link->socket);
    arrfree(link->requests);
    arrfree(link->replies);
    arena_free(&link->arena);
    free(link);
}

void control_link_queue(struct control_link *link, const Sl__ControlRequest *request)
{
    frame_append(&link->requests, &request->base);
    link->unanswered_count++;
}

void control_link_queue_order(struct control_link *link, const Sl__Order *order)
{
    Sl__ControlRequest request = SL__CONTROL_REQUEST__INIT;
    request.body_case = SL__CONTROL_REQUEST__BODY_ORDER;
    request.order = (Sl__Order *)order;
    control_link_queue(link, &request);
}

static bool is_passing_error(struct failure *failure)
{
    return errno == EAGAIN || errno == EINTR ||
           failed(failure, "the control channel broke: %s", strerror(errno));
}

static bool send_some(struct control_link *link, struct failure *failure)
{
    if (arrlenu(link->requests) == 0)
        return true;
    ssize_t size = send(link->socket, link->requests + link->sent_bytes,
                        arrlenu(link->requests) - link->sent_bytes, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (size < 0)
        return is_passing_error(failure);
    link->sent_bytes += (size_t)size;
    if (link->sent_bytes == arrlenu(link->requests)) {
        arrclear(link->requests);
        link->sent_bytes = 0;
    }
    return true;
}

/* Also wakes when more can be sent, since either side's buffer may be the full one. */
static bool receive_some(struct control_link *link, struct failure *failure)
{
    struct pollfd wanted = {.fd = link->socket,
                            .events = arrlenu(link->requests) ? POLLIN | POLLOUT : POLLIN};
    if (poll(&wanted, 1, WAIT_LIMIT_S * 1000) == 0)
        return failed(failure, "the control channel gave no answer in %d s", WAIT_LIMIT_S);
    uint8_t chunk[READ_CHUNK_BYTES];
    ssize_t size = recv(link->socket, chunk, sizeof chunk, MSG_DONTWAIT);
    if (size < 0)
        return is_passing_error(failure);
    append_bytes(&link->replies, chunk, (size_t)size);
    return size > 0 || failed(failure, "the server closed the control channel");
}

static const Sl__ControlReply *next_reply(struct control_link *link, size_t *taken_bytes,
                                          struct failure *failure)
{
    enum frame_status status = FRAME_INCOMPLETE;
    struct bytes rest = {0}, body = {0};
    for (;;) {
        if (*taken_bytes < arrlenu(link->replies)) {
            rest =
                (struct bytes){link->replies + *taken_bytes, arrlenu(link->replies) - *taken_bytes};
            status = frame_take(&rest, MAX_CONTROL_REPLY_BYTES, &body);
        }
        if (status != FRAME_INCOMPLETE)
            break;
        if (!send_some(link, failure) || !receive_some(link, failure))
            return NULL;
    }
    *taken_bytes = arrlenu(link->replies) - rest.size;
    const Sl__ControlReply *reply =
        status == FRAME_READY ? arena_unpack(&link->arena, &sl__control_reply__descriptor, body)
                              : NULL;
    if (!reply)
        failed(failure, "the control channel sent a reply that is malformed or too large");
    return reply;
}

const Sl__ControlReply *control_link_call(struct control_link *link,
                                          const Sl__ControlRequest *request,
                                          struct failure *failure)
{
    control_link_queue(link, request);
    arrclear(link->replies);
    const Sl__ControlReply *reply = NULL;
    bool accepted = true;
    for (size_t taken_bytes = 0; link->unanswered_count; link->unanswered_count--) {
        reply = next_reply(link, &taken_bytes, failure);
        if (!reply)
            return NULL;
        if (accepted && *reply->error)
            accepted = failed(failure, "the server refused: %s", reply->error);
    }
    return accepted ? reply : NULL;
}

const Sl__Truth *control_link_truth(struct control_link *link, const Sl__TruthQuery *query,
                                    struct failure *failure)
{
    Sl__ControlRequest request = SL__CONTROL_REQUEST__INIT;
    request.body_case = SL__CONTROL_REQUEST__BODY_TRUTH;
    request.truth = (Sl__TruthQuery *)query;
    const Sl__ControlReply *reply = control_link_call(link, &request, failure);
    return reply ? reply->truth : NULL;
}

const Sl__Stats *control_link_stats(struct control_link *link, struct failure *failure)
{
    Sl__ControlRequest request = SL__CONTROL_REQUEST__INIT;
    request.body_case = SL__CONTROL_REQUEST__BODY_STATS;
    request.stats = &(Sl__Empty)SL__EMPTY__INIT;
    const Sl__ControlReply *reply = control_link_call(link, &request, failure);
    return reply ? reply->stats : NULL;
}

double stats_counter(const Sl__Stats *stats, const char *name, const char *label)
{
    double sum = 0;
    for (size_t i = 0; i < stats->n_counters; i++) {
        const Sl__Stats__Counter *counter = stats->counters[i];
        if (strcmp(counter->name, name) == 0 && (!label || strcmp(counter->label, label) == 0))
            sum += counter->value;
    }
    return sum;
}
