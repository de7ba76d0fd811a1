#include "study_json.h"

#include <inttypes.h>

#include <common/array.h>

static void set_real(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_real(value));
}

static void set_whole(json_t *object, const char *key, uint64_t value)
{
    json_object_set_new(object, key, json_integer((json_int_t)value));
}

static void add_saving(json_t *figures, const char *key, const struct outcome *baseline,
                       const struct outcome *own)
{
    if (baseline && own->down.payload > 0)
        json_object_set_new(figures, key,
                            json_pack("{sf sf}", "payload",
                                      baseline->down.payload / own->down.payload, "wire",
                                      baseline->down.wire / own->down.wire));
}

static json_t *costs_to_json(const struct named_costs *costs)
{
    json_t *object = json_object();
    for (size_t i = 0; i < costs->count; i++)
        set_real(object, costs->items[i].name, costs->items[i].bytes_per_client_s);
    return object;
}

static void add_bytes(json_t *figures, const struct study *study, const struct outcome *outcome)
{
    set_real(figures, "payload_bytes_per_client_s", outcome->down.payload);
    set_real(figures, "wire_bytes_per_client_s", outcome->down.wire);
    set_real(figures, "up_payload_bytes_per_client_s", outcome->up.payload);
    set_real(figures, "up_wire_bytes_per_client_s", outcome->up.wire);
    set_real(figures, "server_payload_bytes_s", outcome->down.payload * outcome->mean_clients);
    set_real(figures, "server_wire_bytes_s", outcome->down.wire * outcome->mean_clients);
    json_t *kinds = json_object(), *counted = json_object();
    for (size_t i = 0; i < BYTE_KIND_COUNT; i++)
        set_real(kinds, BYTE_KINDS[i], outcome->bytes_by_kind[i]);
    json_object_set_new(figures, "payload_by_kind", kinds);
    json_object_set_new(figures, "payload_by_property", costs_to_json(&outcome->properties));
    json_object_set_new(figures, "payload_by_call", costs_to_json(&outcome->calls));
    json_object_set_new(figures, "payload_over_clients",
                        json_pack("{sf sf sf}", "median", outcome->median_payload, "p99",
                                  outcome->p99_payload, "worst", outcome->worst_payload));
    if (study->players)
        set_real(figures, "monthly_tb", monthly_tb(study, outcome));
    if (study->price_per_gb > 0)
        set_real(figures, "monthly_cost", monthly_cost(study, outcome));
    set_whole(counted, "clients", outcome->client_bytes);
    set_whole(counted, "server", outcome->server_bytes);
    if (!study->journal)
        set_whole(counted, "kernel", outcome->kernel_bytes);
    json_object_set_new(figures, "bytes_counted_by", counted);
}

static void add_accuracy(json_t *figures, uint32_t level_count, const struct outcome *outcome)
{
    json_t *largest = json_array(), *mean = json_array();
    for (size_t level = 0; level < level_count; level++) {
        json_array_append_new(largest, json_real(outcome->errors[level].max_m));
        json_array_append_new(mean, json_real(mean_error_m(outcome->errors[level])));
    }
    set_real(figures, "mean_visible", outcome->mean_visible);
    json_object_set_new(figures, "max_error_m", largest);
    json_object_set_new(figures, "mean_error_m", mean);
    set_whole(figures, "violations", outcome->violations);
    set_whole(figures, "audits", outcome->audits);
    set_whole(figures, "decoding_clients", outcome->decoding_clients);
}

static void add_delayed_errors(json_t *figures, const char *p99_key, const char *mean_key,
                               uint32_t level_count, const struct level_error *errors)
{
    json_t *p99 = json_array(), *mean = json_array();
    for (size_t level = 0; level < level_count; level++) {
        json_array_append_new(p99, json_real(errors[level].p99_m));
        json_array_append_new(mean, json_real(mean_error_m(errors[level])));
    }
    json_object_set_new(figures, p99_key, p99);
    json_object_set_new(figures, mean_key, mean);
}

static void add_pressure(json_t *figures, const struct study *study, const struct outcome *outcome)
{
    set_whole(figures, "max_client_bytes_in_1_s", outcome->peak_bytes_in_1_s);
    set_real(figures, "longest_outside_tolerance_s", outcome->longest_lapse_s);
    if (study->journal) /* which has no start at which everyone arrives */
        return;
    json_object_set_new(figures, "learnt_everyone", json_boolean(outcome->learnt_everyone));
    json_object_set_new(figures, "learning_s",
                        outcome->learnt_everyone ? json_real(outcome->learning_s) : json_null());
}

static json_t *mode_to_json(const struct study *study, const struct run *run, size_t place)
{
    const struct outcome *outcome = &run->outcomes[place];
    json_t *figures = json_pack("{ss}", "name", study->modes[place]->name);
    add_bytes(figures, study, outcome);
    add_saving(figures, "saving_over_broadcast", outcome_named(study, run, "broadcast"), outcome);
    add_saving(figures, "saving_over_aoi", outcome_named(study, run, "aoi"), outcome);
    add_accuracy(figures, run_level_count(study, run), outcome);
    if (study->has_own_network) {
        add_delayed_errors(figures, "error_p99_m", "error_mean_m", run_level_count(study, run),
                           outcome->delayed[0].extrapolated);
        add_delayed_errors(figures, "drawn_error_p99_m", "drawn_error_mean_m",
                           run_level_count(study, run), outcome->delayed[0].drawn);
    }
    set_real(figures, "server_cpu_ms_per_tick", outcome->server_cpu_ms_per_tick);
    if (study->budget_bytes_s)
        add_pressure(figures, study, outcome);
    return figures;
}

static json_t *view_to_json(const struct run *run)
{
    static const char *const sources[] = {
        [VIEW_WHOLE_SCENE] = "all", [VIEW_OF_TRACE] = "trace", [VIEW_OF_WORLD] = "world"};
    if (run->view_source != VIEW_GIVEN)
        return json_string(sources[run->view_source]);
    json_t *radii = json_array();
    for (size_t level = 0; level < run->view.level_count; level++)
        json_array_append_new(radii, json_real(run->view.radii_m[level]));
    return radii;
}

static json_t *run_to_json(const struct study *study, const struct run *run)
{
    json_t *figures = json_pack("{ss}", "behaviour", run_name(study, run)), *modes = json_array();
    set_whole(figures, "bots", run->bots);
    set_whole(figures, "monsters", run->monsters);
    set_real(figures, "width_m", run->size_m.x);
    set_real(figures, "height_m", run->size_m.y);
    json_object_set_new(figures, "view_m", view_to_json(run));
    set_real(figures, "margin_m", run->view.margin_m);
    json_object_set_new(figures, "movement_hash",
                        json_sprintf("%016" PRIx64, run->outcomes[0].movement_hash));
    for (size_t i = 0; i < study->mode_count; i++)
        json_array_append_new(modes, mode_to_json(study, run, i));
    json_object_set_new(figures, "modes", modes);
    return figures;
}

json_t *study_to_json(const struct study *study)
{
    json_t *figures = run_to_json(study, &study->runs[0]), *runs = json_array();
    set_whole(figures, "tick_hz", study->tick_hz);
    set_whole(figures, "ticks", study->ticks);
    set_whole(figures, "warm_up_ticks", study->warm_up_ticks);
    set_whole(figures, "budget_bytes_s", study->budget_bytes_s);
    json_object_set_new(
        figures, "tolerances_m",
        json_pack("[fff]", study->tolerances_m[0], study->tolerances_m[1], study->tolerances_m[2]));
    if (study->has_own_network)
        json_object_set_new(figures, "network",
                            json_pack("{sf sf sf}", "rtt_ms", study->networks[0].rtt_ms,
                                      "jitter_ms", study->networks[0].jitter_ms, "loss_percent",
                                      study->networks[0].loss_percent));
    if (study_recorded_mode(study))
        json_object_set_new(figures, "recorded_mode", json_string(study_recorded_mode(study)));
    for (size_t i = 0; i < arrlenu(study->runs); i++)
        json_array_append_new(runs, run_to_json(study, &study->runs[i]));
    json_object_set_new(figures, "runs", runs);
    return figures;
}
