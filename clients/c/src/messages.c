#include "messages.h"

#include "errors.h"
#include "queue.h"
#include "table.h"
#include "wire.h"

#define FIELD(kind, member) SLOT(kind, struct sl_event, member)

static const struct wire_slot cast[] = {
    [1] = FIELD(AS_U32, cast.caster_id),
    [2] = FIELD(AS_U32, cast.skill_id),
    [3] = FIELD(AS_U32, cast.target_id),
    [4] = FIELD(AS_POINT, cast.aim),
};
static const struct wire_slot health_change[] = {
    [1] = FIELD(AS_U32, damage.subject_id),
    [2] = FIELD(AS_U32, damage.source_id),
    [3] = FIELD(AS_U32, damage.amount),
    [4] = FIELD(AS_U32, damage.hp_left),
};
static const struct wire_slot displace[] = {
    [1] = FIELD(AS_U32, displace.subject_id),
    [2] = FIELD(AS_U32, displace.cause),
    [3] = FIELD(AS_POINT, displace.to),
};
static const struct wire_slot death[] = {
    [1] = FIELD(AS_U32, death.subject_id),
    [2] = FIELD(AS_U32, death.killer_id),
};
static const struct wire_slot chat[] = {
    [1] = FIELD(AS_U32, chat.speaker_id),
    [2] = FIELD(AS_TEXT, chat.speaker_name),
    [3] = FIELD(AS_U32, chat.scope),
    [4] = FIELD(AS_TEXT, chat.text),
};
static const struct wire_slot call[] = {
    [1] = FIELD(AS_U32, call.caller_id),
    [2] = FIELD(AS_TEXT, call.name),
    [3] = FIELD(AS_BYTES, call.payload),
};
static const struct wire_slot refusal[] = {
    [1] = FIELD(AS_U32, refusal.cause),   [2] = FIELD(AS_U32, refusal.skill_id),
    [3] = FIELD(AS_U32, refusal.action),  [4] = FIELD(AS_TEXT, refusal.name),
    [5] = FIELD(AS_TEXT, refusal.detail),
};
static const struct wire_slot social[] = {
    [1] = FIELD(AS_U32, social.event),
    [2] = FIELD(AS_U32, social.group),
    [3] = FIELD(AS_TEXT, social.player_name),
    [4] = FIELD(AS_TEXT, social.guild_name),
};
static const struct wire_slot combat_summary[] = {
    [1] = FIELD(AS_U32, combat_summary.message_count),
    [2] = FIELD(AS_U64, combat_summary.damage_taken),
    [3] = FIELD(AS_U64, combat_summary.damage_dealt),
    [4] = FIELD(AS_U64, combat_summary.healing_taken),
    [5] = FIELD(AS_U64, combat_summary.healing_given),
    [6] = FIELD(AS_U32, combat_summary.kill_count),
};
static const struct wire_slot bye[] = {
    [1] = FIELD(AS_U32, bye.reason),
    [2] = FIELD(AS_TEXT, bye.detail),
};

static const struct wire_slot redirect[] = {
    [1] = FIELD(AS_TEXT, redirect.game_address),
    [2] = FIELD(AS_TEXT, redirect.web_address),
    [3] = FIELD(AS_BYTES, redirect.ticket),
};

struct message_type {
    struct wire_layout layout;
    enum sl_event_type event;
    bool has_text;
};

/* By the number of their field in Message. */
static const struct message_type message_types[] = {
    [1] = {LAYOUT(cast), SL_EVENT_CAST, false},
    [2] = {LAYOUT(health_change), SL_EVENT_DAMAGE, false},
    [3] = {LAYOUT(health_change), SL_EVENT_HEAL, false},
    [4] = {LAYOUT(displace), SL_EVENT_DISPLACE, false},
    [5] = {LAYOUT(death), SL_EVENT_DEATH, false},
    [6] = {LAYOUT(chat), SL_EVENT_CHAT, true},
    [7] = {LAYOUT(call), SL_EVENT_CALL, true},
    [8] = {LAYOUT(refusal), SL_EVENT_REFUSAL, true},
    [9] = {LAYOUT(social), SL_EVENT_SOCIAL, true},
};

/* Others' combat is only ever about an entity in the table. */
static void check_combat(struct sl_client *client, const struct sl_event *event)
{
    uint32_t subject_id = 0, other_id = 0, own_id = client->scene.own_id;
    if (event->type == SL_EVENT_CAST) {
        subject_id = event->cast.caster_id;
        other_id = event->cast.target_id;
    } else if (event->type == SL_EVENT_DAMAGE || event->type == SL_EVENT_HEAL) {
        subject_id = event->damage.subject_id;
        other_id = event->damage.source_id;
    } else if (event->type == SL_EVENT_DEATH) {
        subject_id = event->death.subject_id;
        other_id = event->death.killer_id;
    }
    bool is_involved = own_id && (subject_id == own_id || other_id == own_id);
    if (subject_id && !is_involved && !client->skips_others && !sli_find(client, subject_id))
        sli_violate(client, "combat of entity %u, which was never introduced", subject_id);
}

/* `body` is the part of `encoded` that has the fields. */
static void emit_decoded(struct sl_client *client, const struct message_type *type,
                         struct sl_bytes encoded, struct sl_bytes body)
{
    /* An event that outlives the frame, or has text, gets a block for its bytes and then its text.
     */
    uint8_t *storage = NULL;
    char *text = NULL;
    if (type->has_text || !client->options.on_event) {
        storage = sli_allocate(client, encoded.size, 2);
        if (!storage)
            return;
        body.data = storage + (body.data - encoded.data);
        encoded.data = memcpy(storage, encoded.data, encoded.size);
        text = (char *)storage + encoded.size;
    }
    struct sl_event event;
    memset(&event, 0, sizeof event);
    event.type = type->event;
    event.encoded = encoded;
    if (!sli_wire_decode(body, type->layout, &event, text ? &text : NULL)) {
        sli_violate(client, "a message that cannot be decoded");
        free(storage);
        return;
    }
    check_combat(client, &event);
    sli_emit(client, &event, storage);
}

void sli_apply_message(struct sl_client *client, struct sl_bytes message)
{
    struct wire_reader reader = {.rest = message};
    for (struct wire_field field; sli_wire_next(&reader, &field);)
        if (field.type == WIRE_BYTES && field.number > 0 && field.number < COUNT_OF(message_types))
            emit_decoded(client, &message_types[field.number], message, field.bytes);
    if (reader.failed)
        sli_violate(client, "a message that cannot be decoded");
}

void sli_apply_combat_summary(struct sl_client *client, struct sl_bytes summary)
{
    static const struct message_type type = {LAYOUT(combat_summary), SL_EVENT_COMBAT_SUMMARY,
                                             false};
    emit_decoded(client, &type, summary, summary);
}

void sli_apply_bye(struct sl_client *client, struct sl_bytes encoded)
{
    const uint32_t redirect_field = 3;
    client->has_bye = true;
    struct sl_bytes where;
    if (sli_wire_list(encoded, redirect_field, AS_BYTES, &where, 1) == 0) {
        emit_decoded(client, &(struct message_type){LAYOUT(bye), SL_EVENT_BYE, true}, encoded,
                     encoded);
        return;
    }
    sli_remove_all(client);
    emit_decoded(client, &(struct message_type){LAYOUT(redirect), SL_EVENT_REDIRECT, true}, encoded,
                 where);
}
