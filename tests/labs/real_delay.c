/* Holds the simulated network to a proxy that really delays. It takes real time, so only
 * tests/deep/real_delay.sh runs it. */
#include "figures_of.h"

#include <bots/swarm.h>
#include <common/clock.h>
#include <proto/point.h>
#include <testbed/testbed.h>

#include "delaying_proxy.h"

enum {
    BOTS = 20,
    SCENE_M = 24, /* so that nearly all are at level 1 */
    ONE_WAY_MS = 150,
    SAMPLES = 200
};

static struct testbed testbed;
static struct address proxy;

static int start_server_and_proxy(void **state)
{
    struct testbed_plan plan = {.size_m = {SCENE_M, SCENE_M}, .seed = 1};
    if (make_folder(state) || !testbed_start(&testbed, &plan, &(struct failure){""}))
        return 1;
    proxy = delaying_proxy_start(testbed.server.game, ONE_WAY_MS);
    return 0;
}

static int stop_server(void **state)
{
    return !testbed_stop(&testbed) || forget_figures(state);
}

static double pilots_round_trip_ms(const struct address *server, const char *prefix, int rtt_ms)
{
    char *options = format_text("--connect %s --name-prefix %s --rtt %d --behaviour pilot "
                                "--count 5 --seconds 2 --quiet",
                                server->text, prefix, rtt_ms);
    figures_of("bots", options);
    free(options);
    return json_number_value(json_object_get(figures, "rtt_ms"));
}

static void bots_measure_the_same_round_trip(void **state)
{
    (void)state;
    double real_ms = pilots_round_trip_ms(&proxy, "real", 0);
    double simulated_ms = pilots_round_trip_ms(&testbed.server.game, "simulated", 2 * ONE_WAY_MS);
    print_message("round trip: %.1f ms by proxy, %.1f ms simulated\n", real_ms, simulated_ms);
    assert_true(real_ms >= 2 * ONE_WAY_MS);
    assert_near(simulated_ms, real_ms, 0.1 * real_ms);
}

/* Sums, until they are divided by the count. */
struct errors {
    double extrapolated_m, drawn_m, count;
};

static void add_errors(struct errors *errors, const struct mirror *mirror, const Sl__Truth *truth)
{
    struct sl_client *library = mirror_library(mirror);
    for (size_t i = 0; i < truth->n_entities; i++) {
        const struct sl_entity *entity = sl_client_find(library, truth->entities[i]->id);
        if (!entity || entity->level != 1 || entity->id == mirror_scene(mirror).own_id)
            continue;
        struct vec2 real = vec2_of_point(truth->entities[i]->position);
        struct sl_pose ahead = sl_client_pose_at_tick(library, entity, truth->tick);
        struct sl_pose drawn = sl_client_pose(library, entity, ns_to_ms(monotonic_ns()));
        errors->extrapolated_m += vec2_distance((struct vec2){ahead.x, ahead.y}, real);
        errors->drawn_m += vec2_distance((struct vec2){drawn.x, drawn.y}, real);
        errors->count++;
    }
}

/* One client behind the proxy watches bots that are not. The truth is asked for directly. */
static struct errors mean_errors_behind_proxy(void)
{
    struct failure failure;
    struct swarm_options options = {.server = testbed.server.game,
                                    .count = BOTS,
                                    .logins_per_s = DEFAULT_LOGINS_PER_S,
                                    .behaviour = behaviour_from_option("steer"),
                                    .name_prefix = "bot",
                                    .key_secret = "",
                                    .seed = 1};
    struct swarm *swarm = swarm_create(&options, &failure);
    struct client_buffers *buffers = client_buffers_create();
    struct client *watcher = client_connect(&proxy, buffers, NULL, &failure);
    client_log_in(watcher, "watcher", "");
    assert_true(client_finish_sending(watcher) && swarm_run(swarm, 1000, &failure));

    struct errors errors = {0};
    struct rng rng = rng_seeded(1, 0);
    for (int sample = 0; sample < SAMPLES; sample++) {
        assert_true(swarm_run(swarm, 10 + rng_below(&rng, 30), &failure) && client_read(watcher));
        const Sl__Truth *truth =
            control_link_truth(testbed.link, &(Sl__TruthQuery)SL__TRUTH_QUERY__INIT, &failure);
        assert_non_null(truth);
        add_errors(&errors, client_mirror(watcher), truth);
    }
    client_destroy(watcher);
    client_buffers_destroy(buffers);
    swarm_destroy(swarm);
    return (struct errors){errors.extrapolated_m / errors.count, errors.drawn_m / errors.count, 1};
}

static double simulated_mean_error_m(int rtt_ms)
{
    char *options = format_text("--bots %d --size %d --behaviour steer --sync predict --rtt %d "
                                "--warm-up 10 --ticks 200",
                                BOTS, SCENE_M, rtt_ms);
    measure(options);
    free(options);
    return level_of(0, 0, "error_mean_m", 0);
}

static void the_lab_gives_the_error_that_a_real_client_sees(void **state)
{
    (void)state;
    struct errors real = mean_errors_behind_proxy();
    double real_m = real.extrapolated_m, simulated_m = simulated_mean_error_m(2 * ONE_WAY_MS);
    double drawn_m = level_of(0, 0, "drawn_error_mean_m", 0);
    print_message("mean error: %.3f m by proxy, %.3f m simulated\n", real_m, simulated_m);
    print_message("as drawn: %.3f m by proxy, %.3f m simulated\n", real.drawn_m, drawn_m);
    assert_near(simulated_m, real_m, 0.25 * real_m);
    assert_near(drawn_m, real.drawn_m, 0.2 * real.drawn_m);
    /* The comparison must be sharp enough to tell one way from a round trip. */
    assert_true(simulated_mean_error_m(ONE_WAY_MS) < 0.75 * real_m);
    assert_true(simulated_mean_error_m(4 * ONE_WAY_MS) > 1.25 * real_m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bots_measure_the_same_round_trip),
        cmocka_unit_test(the_lab_gives_the_error_that_a_real_client_sees),
    };
    return cmocka_run_group_tests(tests, start_server_and_proxy, stop_server);
}
