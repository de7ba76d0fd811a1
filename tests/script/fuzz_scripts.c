/* An input that starts with "--" is a script. Any other is turned into one that calls the bindings
 * with odd arguments, which random text would hardly ever reach. Two players then set it off. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <common/array.h>
#include <common/memory.h>
#include <invariants.h>
#include <world/world.h>

#include "scripted_content.h"

enum {
    TICKS = 8,
    MAX_STATEMENTS = 32,
    BYTES_PER_STATEMENT = 7,
};

/* clang-format off */
static const char *const handlers[] = {
    "on_login(", "on_enter('*',", "on_spawn('hen',", "on_damage('*',", "on_death('*',",
    "on_hit('*',", "on_land('*',", "on_timer('bell',"};
static const char *const methods[] = {
    "foes_in_circle", "foes_in_sector", "foes_in_line", "all_in_circle", "all_in_sector",
    "all_in_line", "observers", "interests", "party_members", "distance_to", "has_line_to",
    "is_foe", "has_status", "damage", "heal", "apply", "end_status", "set_skills", "cast", "after",
    "cancel", "call_all", "call_others", "call_self", "call_to", "say", "whisper", "walk_to",
    "stop", "teleport", "spawn", "remove"};
static const char *const fields[] = {
    "hp", "max_hp", "speed", "defence", "look", "facing", "count", "ratio", "flag", "title"};
static const char *const entities[] = {"e", "other", "kept", "sl.player('bob')", "sl.entity(3)"};
static const char *const values[] = {
    "e", "other", "kept", "sl.player('bob')", "nil", "true", "{}", "{'slash', 'fire'}", "0", "1",
    "-1", "0.5", "15", "100", "192", "1e6", "-1e6", "4294967295", "math.mininteger", "0/0", "1/0",
    "''", "'\\xff\\0'", "'bell'", "'hen'", "'wolf'", "'guard'", "'poison'", "'stun'", "'haste'",
    "'hidden'", "'slash'", "'nova'", "'slam'", "'hook'", "'soar'", "'bolt'", "'fire'", "'plain'",
    "'maze'", "'vault'", "'world'"};
/* clang-format on */

#define PICK(list, byte) (list)[(byte) % COUNT_OF(list)]

static void write_statement(FILE *script, const uint8_t *bytes)
{
    fprintf(script, "sl.%s function(e, other) n = n + 1 if n > 200 then return end ",
            PICK(handlers, bytes[0]));
    if (bytes[2] >= 200)
        fprintf(script, "%s.%s = %s", PICK(entities, bytes[1]), PICK(fields, bytes[2]),
                PICK(values, bytes[3]));
    else
        fprintf(script, "local got = %s:%s(%s, %s, %s, %s) kept = sl.exists(got) and got or kept",
                PICK(entities, bytes[1]), PICK(methods, bytes[2]), PICK(values, bytes[3]),
                PICK(values, bytes[4]), PICK(values, bytes[5]), PICK(values, bytes[6]));
    fputs(" end)\n", script);
}

static char *write_script(const uint8_t *data, size_t size, size_t *source_size)
{
    char *source;
    FILE *script = open_memstream(&source, source_size);
    if (size >= 2 && memcmp(data, "--", 2) == 0) {
        fwrite(data, 1, size, script);
    } else {
        fputs("local kept, n = nil, 0\n"
              "sl.on_timer('bell', function(e) e:cast('nova') e:after(200, 'bell') end)\n"
              "sl.on_login(function(e) kept = e:spawn('hen') e:after(100, 'bell') end)\n",
              script);
        for (size_t i = 0; i < MAX_STATEMENTS && (i + 1) * BYTES_PER_STATEMENT <= size; i++)
            write_statement(script, data + i * BYTES_PER_STATEMENT);
    }
    fclose(script);
    return source;
}

static void queue_tick(uint8_t **commands, uint32_t tick)
{
    Sl__Point at = SL__POINT__INIT;
    Sl__PlayerRecord record = SL__PLAYER_RECORD__INIT;
    Sl__Command command = SL__COMMAND__INIT;
    at.x = at.y = 15;
    record.player_id = tick == 0 ? 1 : 2;
    record.name = tick == 0 ? "ann" : "bob";
    record.scene = "plain";
    record.position = &at;
    record.hp = 50;
    command.body_case = SL__COMMAND__BODY_JOIN;
    command.join = &record;
    if (tick == TICKS / 2) {
        command.player_id = 2;
        command.body_case = SL__COMMAND__BODY_LEAVE;
        command.leave = &(Sl__Empty)SL__EMPTY__INIT;
        frame_append(commands, &command.base);
    } else if (tick < 2) {
        frame_append(commands, &command.base);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t source_size;
    char *source = write_script(data, size, &source_size);
    struct failure failure;
    struct world *world = world_create(
        &(struct world_options){.content = scripted_content(source, source_size), .tick_hz = 10},
        &failure);
    for (uint32_t tick = 0; world && tick < TICKS; tick++) {
        uint8_t *commands = NULL;
        queue_tick(&commands, tick);
        run_tick(world, (struct bytes){commands, arrlenu(commands)});
        arrfree(commands);
        const char *fault = find_broken_invariant(world);
        if (fault) {
            fprintf(stderr, "%s, under:\n%s\n", fault, source);
            abort();
        }
        world_hash(world);
    }
    if (world)
        world_destroy(world);
    free(source);
    return 0;
}
