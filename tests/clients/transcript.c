#include "transcript.h"

#include <inttypes.h>
#include <stdlib.h>

#include <sightline/client.h>
#include <testing.h>

static void print_event(const struct sl_event *event, FILE *out)
{
    const struct sl_health_change *change = &event->damage;
    if (event->type == SL_EVENT_CAST)
        fprintf(out, "cast %u %u %u\n", event->cast.caster_id, event->cast.skill_id,
                event->cast.target_id);
    else if (event->type == SL_EVENT_DAMAGE || event->type == SL_EVENT_HEAL)
        fprintf(out, "%s %u %u %u %u\n", event->type == SL_EVENT_HEAL ? "heal" : "damage",
                change->subject_id, change->source_id, change->amount, change->hp_left);
    else if (event->type == SL_EVENT_DISPLACE)
        fprintf(out, "displace %u %u\n", event->displace.subject_id, event->displace.cause);
    else if (event->type == SL_EVENT_DEATH)
        fprintf(out, "death %u %u\n", event->death.subject_id, event->death.killer_id);
    else if (event->type == SL_EVENT_CHAT)
        fprintf(out, "chat %u %u %s %s\n", event->chat.speaker_id, event->chat.scope,
                event->chat.speaker_name, event->chat.text);
    else if (event->type == SL_EVENT_CALL)
        fprintf(out, "call %u %s %zu\n", event->call.caller_id, event->call.name,
                event->call.payload.size);
    else if (event->type == SL_EVENT_REFUSAL)
        fprintf(out, "refusal %u %u %u\n", event->refusal.cause, event->refusal.action,
                event->refusal.skill_id);
    else if (event->type == SL_EVENT_SOCIAL)
        fprintf(out, "social %u %u %s\n", event->social.event, event->social.group,
                event->social.player_name);
}

static void print_values(const struct sl_client *client, const struct sl_entity *entity, FILE *out)
{
    const struct sl_property *property;
    for (uint32_t id = 0; (property = sl_client_property(client, id)); id++) {
        const struct sl_value *value = sl_client_value(client, entity, id);
        if (!value)
            continue;
        uint64_t bits;
        memcpy(&bits, &value->number, sizeof bits);
        if (value->type == SL_VALUE_TEXT)
            fprintf(out, "  value %s %s\n", property->name, value->text);
        else
            fprintf(out, "  value %s %016" PRIx64 "\n", property->name, bits);
    }
    const struct sl_active_status *held;
    for (uint32_t i = 0; (held = sl_entity_status_at(entity, i)); i++)
        fprintf(out, "  status %s %u\n", sl_client_status(client, held->status_id)->name,
                held->end_tick);
}

static long rounded(double value)
{
    return (long)floor(value + 0.5);
}

static void print_state(const struct sl_client *client, FILE *out)
{
    const struct sl_welcome *welcome = sl_client_welcome(client);
    const struct sl_stats *stats = sl_client_stats(client);
    fprintf(out, "tick %u digests %" PRIu64 "\n", stats->tick, stats->digests_checked);
    const struct sl_entity *entity;
    for (uint32_t place = 0; (entity = sl_client_entity_at(client, place)); place++) {
        struct sl_pose pose = sl_client_pose_at_tick(client, entity, stats->tick);
        fprintf(out, "entity %u %u %u %ld %ld", entity->id, entity->kind, entity->level,
                rounded((double)pose.x / welcome->quantum_m),
                rounded((double)pose.y / welcome->quantum_m));
        if (entity->level <= 2)
            fprintf(out, " %u \"%s\"", entity->look, entity->name);
        if (entity->level == 1)
            fprintf(out, " %u %u", entity->hp, entity->max_hp);
        fputc('\n', out);
        print_values(client, entity, out);
    }
    for (uint32_t id = 0; id < welcome->skill_count && welcome->features & SL_FEATURE_SKILLS; id++)
        if (sl_client_skill(client, id)->is_own)
            fprintf(out, "skill %u %u\n", id, sl_client_skill(client, id)->ready_tick);
    struct sl_pose own = sl_client_predicted_pose(client);
    if (welcome->features & SL_FEATURE_PREDICTION)
        fprintf(out, "predicted %ld %ld\n", rounded(own.x * 1024.0), rounded(own.y * 1024.0));
}

/* A byte at a time, so that every split of the stream is met. */
static void receive(struct sl_client *client, int byte, double now_ms, FILE *out)
{
    if (!sl_client_receive(client, &(uint8_t){(uint8_t)byte}, 1, now_ms))
        fail_msg("%s", sl_client_error(client));
    for (const struct sl_event *event; (event = sl_client_poll_event(client));)
        print_event(event, out);
}

static void receive_file(struct sl_client *client, const char *name, double now_ms, FILE *out)
{
    char path[512];
    snprintf(path, sizeof path, SOURCE_DIR "/tests/%s", name);
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    for (int byte; (byte = fgetc(stream)) != EOF;)
        receive(client, byte, now_ms, out);
    fclose(stream);
}

static bool starts_with(const char *line, const char *word)
{
    return strncmp(line, word, strlen(word)) == 0;
}

static bool is_input(const char *line)
{
    return strchr("#<?", line[0]) || starts_with(line, "new") || starts_with(line, "file ") ||
           starts_with(line, "move ");
}

static void run_line(struct sl_client *client, char *line, double now_ms, FILE *out)
{
    sl_client_update(client, now_ms);
    if (starts_with(line, "file ")) {
        receive_file(client, line + strlen("file "), now_ms, out);
    } else if (starts_with(line, "move ")) {
        uint16_t direction = (uint16_t)strtoul(line + strlen("move "), &line, 10);
        uint32_t throttle = (uint32_t)strtoul(line, &line, 10);
        assert_true(sl_client_move(client, direction, throttle, (uint16_t)strtoul(line, NULL, 10)));
    } else if (line[0] == '<') {
        for (const char *hex = line + 2; hex[0] && hex[1]; hex += 2)
            receive(client, (int)strtol((char[]){hex[0], hex[1], 0}, NULL, 16), now_ms, out);
    } else if (line[0] == '?') {
        print_state(client, out);
    }
}

void transcript_run(FILE *script, FILE *out)
{
    const double line_ms = 10000;
    struct sl_client *client = sl_client_create(NULL);
    char *line = NULL;
    size_t capacity = 0;
    for (uint32_t number = 1; getline(&line, &capacity, script) > 0; number++) {
        if (!is_input(line))
            continue;
        fputs(line, out);
        line[strcspn(line, "\n")] = '\0';
        if (starts_with(line, "new")) {
            sl_client_destroy(client);
            client = sl_client_create(NULL);
        }
        run_line(client, line, number * line_ms, out);
    }
    free(line);
    sl_client_destroy(client);
}
