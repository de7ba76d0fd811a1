#include "report.h"

#include <common/array.h>
#include <common/log.h>
#include <common/output_file.h>
#include <formats/chart.h>
#include <proto/text.h>

#include "report_charts.h"
#include "report_findings.h"
#include "report_heat_map.h"
#include "tables.h"

static const char HEAD[] =
    "<!doctype html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<title>Sightline bandwidth report</title>\n<style>\n"
    "body { max-width: 1090px; margin: 2em auto; padding: 0 1em; color: #1b1f24;\n"
    "       background: #fff; font: 15px/1.5 system-ui, sans-serif }\n"
    "h2 { margin-top: 1.6em; border-bottom: 1px solid #d0d5db }\n"
    "pre { padding: .7em; background: #f2f4f6; white-space: pre-wrap; overflow-wrap: anywhere }\n"
    "section { display: flex; flex-wrap: wrap; align-items: flex-start; gap: .8em 2em }\n"
    "svg { max-width: 100% } li { overflow-wrap: anywhere } ul { padding-left: 1.2em }\n"
    ".broadcast { color: #4d545c } .aoi { color: #0072b2 } .delta { color: #008560 }\n"
    ".levels { color: #a8479a } .predict { color: #d55e00 } .batched { color: #8a6d00 }\n"
    ".wall { color: #1b1f24; opacity: .25 } .table { overflow-x: auto }\n"
    "figure { margin: 0; width: 340px; max-width: 100%; font-size: 13px }\n"
    ".caption { margin: .8em 0 0; color: #59636e }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap }\n"
    "th, td { padding: .15em .7em; border-bottom: 1px solid #e1e5e9; text-align: right }\n"
    "tr > :first-child { padding-left: 0; text-align: left; position: sticky; left: 0;\n"
    "                    background: #fff }\n"
    "figure th, figure td { padding: .15em .45em } details { margin: .6em 0 }\n"
    "@media (max-width: 480px) { details table { font-size: 12px } th { white-space: normal }\n"
    "                            th, td { padding: .15em .35em } }\n";

static const char LIVE_METHOD[] =
    "<li><b>Payload</b> is every byte that the clients read from their TCP sockets, with enters, "
    "leaves and framing. It equals the server's own count and the kernel's; otherwise there would "
    "be no report.\n"
    "<li>Each mode had a fresh server, in lock-step with its clients, and nothing moves according "
    "to what a client was told. A hash of all positions confirms that every mode had the same "
    "movement.\n";

static const char JOURNAL_METHOD[] =
    "<li><b>Payload</b> is every byte of the frames that the server's own code builds for the "
    "recorded run, with logins and answers to pings. Spectators and stalled sockets are not in a "
    "journal, so they are left out.\n"
    "<li>Every mode replayed the same commands. Other radii change only what clients are sent, "
    "not which monsters wake.\n";

static const char METHOD[] =
    "<li><b>Wire</b> is computed: each frame is cut to fit an MTU of 1,500, and every piece costs "
    "52 more bytes for TCP and IP. Bare acknowledgements and link-layer headers are left out.\n"
    "<li><b>Error</b> is the distance from where a client's mirror shows an entity to where the "
    "server has it, at the same tick, for every entity in view at every tick. Network delay is "
    "in it only where a round trip is named.\n"
    "<li>The <b>simulated network</b> delays a sample of clients' frames, and sends a lost segment "
    "again as TCP would. A client's own entity is left out.\n"
    "<li>The baselines, <code>broadcast</code> and <code>aoi</code>, give each entity its own "
    "protobuf message, with its id and floats for position, heading and speed.\n"
    "<li>When every client is sent the whole scene's full state, all of them read it, and only "
    "those in the <i>decoding</i> column decode it. Errors and the number in view come from "
    "those.\n"
    "<li>Ticks, ids and names are short here. On a server that has run for days, the tick alone "
    "takes 2 bytes more in every frame.\n"
    "<li>Server CPU is the only figure that depends on the machine. It includes work "
    "done for the lab.\n";

char *report_quote_command(int argc, char **argv)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,/=:+";
    uint8_t *line = NULL;
    append_bytes(&line, "client_sim", strlen("client_sim"));
    for (int i = 0; i < argc; i++) {
        bool needs_quotes = !*argv[i] || argv[i][strspn(argv[i], plain)];
        append_bytes(&line, " '", needs_quotes ? 2 : 1);
        for (const char *at = argv[i]; *at; at++)
            append_bytes(&line, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
        append_bytes(&line, "'", needs_quotes ? 1 : 0);
    }
    char *text = text_from_bytes((struct bytes){line, arrlenu(line)});
    arrfree(line);
    return text;
}

static void write_table(FILE *out, const struct figure_table *table)
{
    fprintf(out, "<p class='caption'>%s</p>\n<div class='table'><table>\n<tr>", table->title);
    for (size_t column = 0; column < table->column_count; column++)
        fprintf(out, "<th>%s", table->headings[column]);
    for (size_t row = 0; row < table->row_count; row++) {
        fputs("\n<tr>", out);
        for (size_t column = 0; column < table->column_count; column++) {
            fputs("<td>", out);
            write_as_markup(out, table->cells[row][column].text);
        }
    }
    fputs("\n</table></div>\n", out);
}

static void write_figures(FILE *out, const struct study *study, const struct run *run)
{
    char *description = run_describe(study, run);
    fprintf(out, "<details%s><summary><b>%s</b>: %s</summary>\n",
            run->series == SERIES_MAIN ? " open" : "", run_name(study, run), description);
    free(description);
    struct figure_table *tables = tables_of_run(study, run, false);
    for (size_t i = 0; i < arrlenu(tables); i++)
        write_table(out, &tables[i]);
    arrfree(tables);
    fputs("</details>\n", out);
}

static const struct chart_section {
    const char *heading;
    void (*draw)(FILE *out, const struct study *study, const struct run *main_run);
    const char *introduction;
} CHART_SECTIONS[] = {
    {"The ladder", chart_ladder, "Payload is what a client reads. Wire adds the TCP/IP headers."},
    {"Where the bytes arise", chart_heat_maps,
     "Each client's bytes count for the square that it stood in. Walls are grey."},
    {"Growth with population", chart_population, "Every mode, with fewer or more bots."},
    {"Growth with view radius", chart_view_radius, "The levels keep their proportions."},
    {"The error that a player sees", chart_delay,
     "<b>Present</b> is for a client that extrapolates to the server's present. <b>Drawn</b> is "
     "what Sightline's clients show: they move smoothly between ticks that have arrived. "
     "<b>Loss</b> is 2% of segments."},
    {"Bytes against error, with no network delay", chart_errors,
     "Lower and further left is better."},
};

/* It is drawn aside first, so that a section with no chart gets no heading. */
static void write_section(FILE *out, const struct study *study, struct chart_section section)
{
    char *charts = NULL;
    size_t size = 0;
    FILE *aside = open_memstream(&charts, &size);
    if (!aside)
        abort_out_of_memory();
    for (size_t i = 0; i < arrlenu(study->runs); i++)
        if (study->runs[i].series == SERIES_MAIN)
            section.draw(aside, study, &study->runs[i]);
    fclose(aside);
    if (size)
        fprintf(out, "<h2>%s</h2>\n<p>%s\n<section>\n%s</section>\n", section.heading,
                section.introduction, charts);
    free(charts);
}

static void write_method(FILE *out, const struct study *study, const char *command_line)
{
    fprintf(out,
            "<h2>Method</h2>\n<ul>\n<li>Each mode ran at %u Hz, for %u ticks of warm-up and %u "
            "measured, with %s byte budget.\n%s%s</ul>\n",
            study->tick_hz, study->warm_up_ticks, study->ticks, study->budget_bytes_s ? "a" : "no",
            study->journal ? JOURNAL_METHOD : LIVE_METHOD, METHOD);
    fputs("<p>This command made the page, and gives the same bytes on any machine:\n<pre>", out);
    write_as_markup(out, command_line);
    fputs("</pre>\n", out);
}

static void write_page(FILE *out, const struct study *study, const char *command_line)
{
    fprintf(out, "%s%s</style>\n<h1>What area of interest saves</h1>\n", HEAD, CHART_STYLE);
    if (!study_is_sound(study))
        fputs("<p class='failed'><b>This run failed its own checks: do not rely on it.</b>\n", out);
    report_write_findings(out, study);
    for (size_t i = 0; i < COUNT_OF(CHART_SECTIONS); i++)
        write_section(out, study, CHART_SECTIONS[i]);
    fputs("<h2>All figures</h2>\n", out);
    for (size_t i = 0; i < arrlenu(study->runs); i++)
        write_figures(out, study, &study->runs[i]);
    write_method(out, study, command_line);
}

bool report_write(const struct study *study, const char *command_line)
{
    struct failure failure;
    FILE *out = output_open(study->html_path, &failure);
    if (out)
        write_page(out, study, command_line);
    bool written = out && output_commit(out, study->html_path, &failure);
    if (!written)
        log_error("%s", failure.text);
    return written;
}
