#include <mirror/mirror.h>

#include <assert.h>

#include <common/memory.h>
#include <proto/changes.h>

struct mirror {
    struct sl_client *library;
    struct mirror_listener listener;
    struct arena *arena; /* lent by the call under way */
    Sl__Welcome *welcome;
    Sl__View *view;
    Sl__Bye *bye;
};

/* Frees `old`, and returns the event as the generated code holds it. */
static void *replace_kept(void *old, const ProtobufCMessageDescriptor *type,
                          const struct sl_event *event)
{
    if (old)
        protobuf_c_message_free_unpacked(old, NULL);
    return protobuf_c_message_unpack(type, NULL, event->encoded.size, event->encoded.data);
}

static void pass_message_on(struct mirror *mirror, const struct sl_event *event)
{
    struct bytes encoded = {event->encoded.data, event->encoded.size};
    const Sl__Message *message = arena_unpack(mirror->arena, &sl__message__descriptor, encoded);
    if (message)
        mirror->listener.message(mirror->listener.context, message);
}

static void on_event(void *context, const struct sl_event *event)
{
    struct mirror *mirror = context;
    const struct mirror_listener *listener = &mirror->listener;
    if (event->type == SL_EVENT_ENTER || event->type == SL_EVENT_LEAVE) {
        void (*tell)(void *, uint32_t) =
            event->type == SL_EVENT_ENTER ? listener->entered : listener->left;
        if (tell && event->entity.id != mirror_scene(mirror).own_id)
            tell(listener->context, event->entity.id);
    } else if (event->type >= SL_EVENT_CAST && event->type <= SL_EVENT_SOCIAL) {
        if (listener->message)
            pass_message_on(mirror, event);
    } else if (event->type == SL_EVENT_WELCOME) {
        mirror->welcome = replace_kept(mirror->welcome, &sl__welcome__descriptor, event);
    } else if (event->type == SL_EVENT_VIEW) {
        mirror->view = replace_kept(mirror->view, &sl__view__descriptor, event);
    } else if (event->type == SL_EVENT_BYE || event->type == SL_EVENT_REDIRECT) {
        mirror->bye = replace_kept(mirror->bye, &sl__bye__descriptor, event);
    }
    if (listener->event)
        listener->event(listener->context, event);
}

struct mirror *mirror_create(const struct mirror_listener *listener)
{
    struct mirror *mirror = allocate_zeroed(1, sizeof *mirror);
    if (listener)
        mirror->listener = *listener;
    mirror->library =
        sl_client_create(&SL_OPTIONS(.on_event = on_event, .context = mirror,
                                     .own_entity_only = mirror->listener.own_entity_only));
    if (!mirror->library)
        abort_out_of_memory();
    return mirror;
}

void mirror_destroy(struct mirror *mirror)
{
    if (!mirror)
        return;
    sl_client_destroy(mirror->library);
    sl__welcome__free_unpacked(mirror->welcome, NULL);
    sl__view__free_unpacked(mirror->view, NULL);
    sl__bye__free_unpacked(mirror->bye, NULL);
    free(mirror);
}

struct sl_client *mirror_library(const struct mirror *mirror)
{
    return mirror->library;
}

void mirror_receive(struct mirror *mirror, struct bytes stream, double now_ms, struct arena *arena)
{
    mirror->arena = arena;
    sl_client_receive(mirror->library, stream.data, stream.size, now_ms);
}

void mirror_apply(struct mirror *mirror, struct bytes frame, struct arena *arena)
{
    uint8_t length[MAX_VARINT_BYTES];
    mirror_receive(mirror, (struct bytes){length, varint_write(length, (uint32_t)frame.size)}, 0,
                   arena);
    mirror_receive(mirror, frame, 0, arena);
}

uint64_t mirror_violation_count(const struct mirror *mirror)
{
    return sl_client_stats(mirror->library)->violations;
}

const char *mirror_first_violation(const struct mirror *mirror)
{
    return sl_client_error(mirror->library);
}

const Sl__Welcome *mirror_welcome(const struct mirror *mirror)
{
    return mirror->welcome;
}

const Sl__View *mirror_view(const struct mirror *mirror)
{
    return mirror->view;
}

const Sl__Bye *mirror_bye(const struct mirror *mirror)
{
    return mirror->bye;
}

struct mirrored_scene mirror_scene(const struct mirror *mirror)
{
    const struct sl_scene *scene = sl_client_scene(mirror->library);
    if (!scene)
        return (struct mirrored_scene){0};
    return (struct mirrored_scene){scene->name, scene->width_m, scene->height_m, scene->own_id};
}

uint32_t mirror_tick(const struct mirror *mirror)
{
    return sl_client_stats(mirror->library)->tick;
}

bool mirror_is_behind(const struct mirror *mirror)
{
    return sl_client_stats(mirror->library)->is_behind;
}

float mirror_tolerance_m(const struct mirror *mirror, uint8_t level)
{
    assert(level != LEVEL_UNSEEN);
    const struct sl_welcome *welcome = sl_client_welcome(mirror->library);
    return welcome ? welcome->tolerances_m[track_of_level(level)] : 0;
}

static struct mirrored_entity describe(const struct mirror *mirror, const struct sl_entity *known,
                                       uint32_t tick)
{
    struct sl_pose pose = sl_client_pose_at_tick(mirror->library, known, tick);
    struct mirrored_entity entity = {
        .id = known->id,
        .kind = (Sl__EntityKind)known->kind,
        .level = known->level,
        .position = {pose.x, pose.y},
        .heading_deg = pose.heading_deg,
        .speed_m_s = pose.speed_m_s,
    };
    if (known->level <= LEVEL_MIDDLE || mirror_scene(mirror).own_id == 0) {
        entity.name = known->name;
        entity.look = known->look;
    }
    if (known->level == LEVEL_NEAR) {
        entity.hp = known->hp;
        entity.max_hp = known->max_hp;
    }
    return entity;
}

size_t mirror_entity_count(const struct mirror *mirror)
{
    return sl_client_entity_count(mirror->library);
}

struct mirrored_entity mirror_entity_at(const struct mirror *mirror, size_t position, uint32_t tick)
{
    assert(position < mirror_entity_count(mirror));
    return describe(mirror, sl_client_entity_at(mirror->library, (uint32_t)position), tick);
}

bool mirror_find(const struct mirror *mirror, uint32_t id, uint32_t tick,
                 struct mirrored_entity *entity)
{
    const struct sl_entity *known = sl_client_find(mirror->library, id);
    if (known)
        *entity = describe(mirror, known, tick);
    return known != NULL;
}

const struct sl_value *mirror_property(const struct mirror *mirror, uint32_t id, const char *name)
{
    const struct sl_client *library = mirror->library;
    return sl_client_value(library, sl_client_find(library, id),
                           sl_client_property_id(library, name));
}

bool mirror_has_status(const struct mirror *mirror, uint32_t id, const char *name)
{
    const struct sl_entity *entity = sl_client_find(mirror->library, id);
    const struct sl_active_status *status;
    for (uint32_t i = 0; (status = sl_entity_status_at(entity, i)); i++)
        if (status->status_id == sl_client_status_id(mirror->library, name))
            return true;
    return false;
}
