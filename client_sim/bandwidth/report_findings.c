#include "report_findings.h"

#include <common/array.h>
#include <formats/chart.h>
#include <proto/text.h>

#include "tables.h"

static void write_aoi_saving(FILE *out, const struct study *study, const struct run *run)
{
    const struct outcome *broadcast = outcome_named(study, run, "broadcast");
    const struct outcome *aoi = outcome_named(study, run, "aoi");
    if (!broadcast || !aoi) {
        fputs("<li>What AOI alone saves was not measured: that takes both <code>broadcast</code> "
              "and <code>aoi</code>.\n",
              out);
        return;
    }
    fprintf(out,
            "<li><b>AOI alone saves %s</b>: <code>aoi</code> costs a client %s B/s of payload, and "
            "<code>broadcast</code> %s.\n",
            cell_of_saving(broadcast->down.payload, aoi->down.payload).text,
            cell_of_amount(aoi->down.payload).text, cell_of_amount(broadcast->down.payload).text);
}

static void write_recorded_cost(FILE *out, const struct study *study, const struct run *run)
{
    const char *mode = study_recorded_mode(study);
    const struct outcome *recorded = mode ? outcome_named(study, run, mode) : NULL;
    if (recorded)
        fprintf(out,
                "<li>It was recorded under <code>%s</code>, which here costs a client %s B/s of "
                "payload and %s on the wire.\n",
                mode, cell_of_amount(recorded->down.payload).text,
                cell_of_amount(recorded->down.wire).text);
}

static void write_cost(FILE *out, const struct study *study, const struct run *run)
{
    size_t last = study->mode_count - 1;
    const struct outcome *best = &run->outcomes[last];
    fprintf(out, "<li><code>%s</code> costs a client <b>%s B/s</b> of payload and %s on the wire",
            study->modes[last]->name, cell_of_amount(best->down.payload).text,
            cell_of_amount(best->down.wire).text);
    for (size_t m = 0; m < last && study->modes[m]->sends_full_state && best->down.wire > 0; m++)
        fprintf(out, "%s %s less than <code>%s</code> (%s on the wire)", m ? ", and" : ". That is",
                cell_of_saving(run->outcomes[m].down.payload, best->down.payload).text,
                study->modes[m]->name,
                cell_of_saving(run->outcomes[m].down.wire, best->down.wire).text);
    fprintf(out, ". The dearest client took %s B/s of payload.%s\n",
            cell_of_amount(best->worst_payload).text,
            study->modes[last]->delays_far_news
                ? " This mode lets news of levels 2 and 3 come up to two ticks late."
                : "");
    if (!study->players)
        return;
    fprintf(out,
            "<li>With %s players online on average, as crowded as these, that is "
            "<b>%s TB a month</b>",
            cell_of_amount(study->players).text, cell_of_figure(monthly_tb(study, best)).text);
    if (study->price_per_gb > 0)
        fprintf(out, ", which costs <b>%s</b> at %g a gigabyte",
                cell_of_figure(monthly_cost(study, best)).text, study->price_per_gb);
    fputs(".\n", out);
}

/* The user's own network, or else the chart's 100 ms without loss. */
static size_t quoted_network(const struct study *study)
{
    size_t place = 0;
    while (!study->has_own_network && study->networks[place].rtt_ms < 100)
        place++;
    return place;
}

/* An entity that a client was never told of has no error, so that price is stated apart. */
static void write_budgets_price(FILE *out, const struct study *study, const struct outcome *best)
{
    if (!study->budget_bytes_s || (best->longest_lapse_s == 0 && best->learnt_everyone))
        return;
    fprintf(out, "<li class='failed'><b>A budget of %s B/s held these bytes down.</b>",
            cell_of_amount(study->budget_bytes_s).text);
    if (best->longest_lapse_s > 0)
        fprintf(out,
                " Near entities were up to %.2f m off, against a tolerance of %g m, and an entity "
                "stayed outside its tolerance for %.1f s.",
                best->errors[0].max_m, study->tolerances_m[0], best->longest_lapse_s);
    fputs(best->learnt_everyone ? "\n" : " Some clients never learnt of everyone in view.\n", out);
}

static void write_error(FILE *out, const struct study *study, const struct outcome *best)
{
    fprintf(out, "<li>With no network delay, the largest error was %.2f m, and %.2f m near by.",
            fmax(best->errors[0].max_m, fmax(best->errors[1].max_m, best->errors[2].max_m)),
            best->errors[0].max_m);
    size_t place = quoted_network(study);
    const struct delayed_errors *delayed = &best->delayed[place];
    if (delayed->drawn[0].sample_count)
        fprintf(out,
                " At a round trip of %g ms and %g%% loss, 99 in 100 near entities are within "
                "%.2f m if extrapolated to the present, and <b>%.2f m</b> as Sightline's clients "
                "draw them.",
                study->networks[place].rtt_ms, study->networks[place].loss_percent,
                delayed->extrapolated[0].p99_m, delayed->drawn[0].p99_m);
    fputc('\n', out);
}

static void write_assumptions(FILE *out, const struct study *study)
{
    char *printed = NULL;
    size_t size = 0;
    FILE *aside = open_memstream(&printed, &size);
    if (!aside)
        abort_out_of_memory();
    movement_log_print_assumptions(study->trace, aside);
    fclose(aside);
    fputs("<p>These figures hold only if the log was read as it was meant:\n<pre>", out);
    for (char *rest = printed, *line; (line = strtok_r(rest, "\n", &rest));) {
        char *text = text_from_bytes((struct bytes){(const uint8_t *)line, strlen(line)});
        write_as_markup(out, text);
        fputc('\n', out);
        free(text);
    }
    free(printed);
    fprintf(
        out,
        "</pre>\n<p>Entities walk straight between rows%s. A log has no destinations, combat or "
        "chat, so prediction does worse than in a live game, and only movement is counted.\n",
        study->trace->has_z ? ", and z is left out" : "");
}

void report_write_findings(FILE *out, const struct study *study)
{
    for (size_t i = 0; i < arrlenu(study->runs); i++) {
        const struct run *run = &study->runs[i];
        if (run->series != SERIES_MAIN)
            continue;
        char *description = run_describe(study, run);
        fprintf(out, "<p><b>%s</b>%s%s%s: %s.\n<ul>\n", run_name(study, run),
                run->behaviour ? " (" : "", run->behaviour ? run->behaviour->summary : "",
                run->behaviour ? ")" : "", description);
        free(description);
        write_aoi_saving(out, study, run);
        write_recorded_cost(out, study, run);
        write_cost(out, study, run);
        write_budgets_price(out, study, &run->outcomes[study->mode_count - 1]);
        write_error(out, study, &run->outcomes[study->mode_count - 1]);
        fputs("</ul>\n", out);
    }
    if (study->trace)
        write_assumptions(out, study);
}
