/* Plays a little of everything against a real server, and prints it as a transcript. With `-`, it
 * prints the transcript of the input lines on standard input instead. */
#include <stdlib.h>

#include <common/memory.h>
#include <common/random.h>
#include <testing.h>

#include "stage.h"
#include "transcript.h"

enum {
    TICK_COUNT = 170
};

static void act_out(struct stage *stage, uint32_t tick)
{
    static const char *const strikes[] = {"kick", "dart", "bash", "mend"};
    struct sl_client *ann = stage->game, *bob = stage_rival(stage);
    struct sl_value arguments[] = {{SL_VALUE_INT, tick == 5 ? -0x1p52 : 7, NULL},
                                   {SL_VALUE_FLOAT, 33.5, NULL},
                                   {SL_VALUE_BOOL, 1, NULL},
                                   {SL_VALUE_TEXT, 0, "Gräfin 龍"}};
    if (tick == 5 || tick == 7)
        sl_client_request(tick == 5 ? ann : bob, "become", arguments, COUNT_OF(arguments));
    if (tick == 9 || tick == 10)
        sl_client_cast(ann, sl_client_skill_id(ann, "nova"), 0);
    if (tick == 12) {
        sl_client_say(bob, SL_SCOPE_WHISPER, "héllo there", "ann");
        sl_client_social(bob, SL_SOCIAL_INVITE, SL_SCOPE_FRIENDS, "ann");
    }
    if (tick >= 20 && tick < 60 && tick % 10 == 0)
        stage_strike(stage, strikes[tick / 10 - 2]);
    if (tick == 60 || tick == 100)
        sl_client_walk_to(bob, (struct sl_point){tick == 60 ? 38 : 15, 11});
    if (tick == 120)
        stage_teleport(stage, "ann", "yard", (struct vec2){66.3F, 12.1F});
    if (tick == 145) {
        stage_teleport(stage, "ann", "cellar", (struct vec2){2, 2});
        stage_teleport(stage, "bob", "cellar", (struct vec2){5, 5});
    }
    if (tick == 150)
        stage_teleport(stage, "bob", "yard", (struct vec2){20, 10});
    if (tick == 155)
        stage_teleport(stage, "ann", "yard", (struct vec2){21, 8});
    if (tick == 160)
        stage_strike(stage, "smite");
}

static void play(FILE *script)
{
    struct stage stage;
    fputs("# Moves among walls of 0.4 m at a round trip of 200 ms, with values, statuses and each "
          "message.\nnew\n",
          script);
    stage_start(&stage, (struct network){.rtt_ms = 200, .jitter_ms = 40}, script);
    struct rng rng = rng_seeded(3, 0);
    uint16_t direction = 0;
    for (uint32_t tick = 0; tick < TICK_COUNT; tick++) {
        act_out(&stage, tick);
        if (tick % 20 == 0)
            direction = tick == 120 ? 1000 : (uint16_t)(49152 - 8000 + rng_below(&rng, 16000));
        uint32_t throttle = tick % 7 == 0 ? rng_below(&rng, 3) * 100 : 256;
        assert_true(sl_client_move(stage.game, direction, throttle, direction));
        fprintf(script, "move %u %u %u\n", direction, throttle, direction);
        stage_run(&stage, FRAME_MS * FRAMES_PER_TICK);
        if (tick % 4 == 0)
            fputs("?\n", script);
    }
    stage_stop(&stage);
}

int main(int argc, char **argv)
{
    FILE *script = argc == 2 && strcmp(argv[1], "-") == 0 ? stdin : tmpfile();
    if (script != stdin) {
        play(script);
        rewind(script);
    }
    transcript_run(script, stdout);
    return 0;
}
