#include "report.h"

#include <errno.h>

#include <common/array.h>
#include <common/log.h>
#include <proto/text.h>

#include "report_charts.h"
#include "tables.h"

static const char HEAD[] =
    "<!doctype html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<title>Sightline bandwidth report</title>\n<style>\n"
    "body { max-width: 1020px; margin: 2em auto; padding: 0 1em; color: #1b1f24;\n"
    "       background: #fff; font: 15px/1.5 system-ui, sans-serif }\n"
    "h2 { margin-top: 1.6em; border-bottom: 1px solid #d0d5db }\n"
    "pre { padding: .7em; background: #f2f4f6; white-space: pre-wrap; overflow-wrap: anywhere }\n"
    "section { display: flex; flex-wrap: wrap }\n"
    "svg { max-width: 100%; font-size: 13px; overflow: visible }\n"
    "text { fill: currentColor; dominant-baseline: central }\n"
    "rect, circle { fill: currentColor }\n"
    "line { stroke: currentColor; stroke-width: 2 }\n"
    ".grid { color: #e1e5e9; stroke-width: 1 }\n"
    ".limit { color: #59636e; stroke-width: 1; stroke-dasharray: 4 3 }\n"
    ".title { font-weight: 600; font-size: 14px } .note { color: #59636e; font-size: 12px }\n"
    ".middle { text-anchor: middle } .end { text-anchor: end } .faint { opacity: .35 }\n"
    ".broadcast { color: #4d545c } .aoi { color: #0072b2 } .delta { color: #008560 }\n"
    ".levels { color: #a8479a } .predict { color: #d55e00 } .failed { color: #c01020 }\n"
    "table { margin: .8em 0; border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "caption { text-align: left; color: #59636e; white-space: nowrap }\n"
    "th, td { padding: .15em .7em; border-bottom: 1px solid #e1e5e9; text-align: right }\n"
    "tr > :first-child { padding-left: 0; text-align: left }\n"
    "</style>\n<h1>What area of interest saves</h1>\n";

static const char METHOD[] =
    "<li><b>Payload</b> is every byte that the clients read from their TCP sockets, with enters, "
    "leaves and framing. It equals the server's own count and the kernel's; otherwise there would "
    "be no report.\n"
    "<li><b>Wire</b> is computed: each frame is cut to fit an MTU of 1,500, and every piece costs "
    "52 more bytes for TCP and IP. Bare acknowledgements and link-layer headers are left out.\n"
    "<li><b>Error</b> is the distance from where a client's mirror shows an entity to where the "
    "server has it, at the same tick, for every entity in view at every tick. Network delay is not "
    "in it.\n"
    "<li>The server and the clients run in lock-step, and nothing moves according to what a client "
    "was told. A hash of all positions confirms that every mode had the same movement.\n"
    "<li>The baselines, <code>broadcast</code> and <code>aoi</code>, give each entity its own "
    "protobuf message, with its id and floats for position, heading and speed.\n"
    "<li>When every client is sent the whole scene's full state, all of them read it, and only "
    "those in the <i>decoding</i> column decode it. Errors and the number in view come from "
    "those.\n"
    "<li>Ticks, ids and names are short here. On a server that has run for days, the tick alone "
    "takes 2 bytes more in every frame.\n"
    "<li>Server CPU is the only figure that depends on the machine. It includes answering the "
    "lab's questions about the truth.\n";

static void write_escaped(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
    }
}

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
    fprintf(out, "<table><caption>%s</caption>\n<tr>", table->title);
    for (size_t column = 0; column < table->column_count; column++)
        fprintf(out, "<th>%s", table->headings[column]);
    for (size_t row = 0; row < table->row_count; row++) {
        fputs("\n<tr>", out);
        for (size_t column = 0; column < table->column_count; column++)
            fprintf(out, "<td>%s", table->cells[row][column].text);
    }
    fputs("\n</table>\n", out);
}

static void write_figures(FILE *out, const struct study *study, const struct run *run)
{
    char *description = run_describe(study, run);
    fprintf(out, "<details%s><summary><b>%s</b>: %s</summary>\n",
            run->series == SERIES_MAIN ? " open" : "", run_name(run), description);
    free(description);
    struct figure_table *tables = tables_of_run(study, run);
    for (size_t i = 0; i < arrlenu(tables); i++)
        write_table(out, &tables[i]);
    arrfree(tables);
    fputs("</details>\n", out);
}

/* What moved, and what the cheapest mode saved on it. */
static void write_finding(FILE *out, const struct study *study, const struct run *run)
{
    size_t last = study->mode_count - 1;
    const struct outcome *best = &run->outcomes[last];
    fprintf(out,
            "<li><b>%s</b> (%s): <code>%s</code> costs a client %s B/s of payload and %s on "
            "the wire",
            run_name(run), run->behaviour ? run->behaviour->summary : "your own movement log",
            study->modes[last]->name, cell_of_amount(best->down.payload).text,
            cell_of_amount(best->down.wire).text);
    for (size_t m = 0; m < last && study->modes[m]->sends_full_state; m++)
        fprintf(out, "%s %s less than <code>%s</code> (%s on the wire)", m ? ", and" : ". That is",
                cell_of_saving(run->outcomes[m].down.payload, best->down.payload).text,
                study->modes[m]->name,
                cell_of_saving(run->outcomes[m].down.wire, best->down.wire).text);
    fputs(".\n", out);
}

static void write_growth(FILE *out, const struct study *study, const struct run *run)
{
    chart_sweep(out, study, run, SERIES_POPULATION);
}

static void write_view_sweep(FILE *out, const struct study *study, const struct run *run)
{
    chart_sweep(out, study, run, SERIES_VIEW);
}

static const struct {
    const char *heading;
    void (*write)(FILE *out, const struct study *study, const struct run *main_run);
    enum series needs;
} CHART_SECTIONS[] = {
    {"The ladder", chart_ladder, SERIES_MAIN},
    {"Growth with population", write_growth, SERIES_POPULATION},
    {"Growth with view radius", write_view_sweep, SERIES_VIEW},
    {"Bytes against error", chart_errors, SERIES_MAIN},
};

static bool has_series(const struct study *study, enum series series)
{
    for (size_t i = 0; i < arrlenu(study->runs); i++)
        if (study->runs[i].series == series)
            return true;
    return false;
}

static void write_charts(FILE *out, const struct study *study)
{
    for (size_t section = 0; section < COUNT_OF(CHART_SECTIONS); section++) {
        if (!has_series(study, CHART_SECTIONS[section].needs))
            continue;
        fprintf(out, "<h2>%s</h2>\n", CHART_SECTIONS[section].heading);
        for (size_t i = 0; i < arrlenu(study->runs); i++) {
            if (study->runs[i].series != SERIES_MAIN)
                continue;
            fputs("<section>\n", out);
            CHART_SECTIONS[section].write(out, study, &study->runs[i]);
            fputs("</section>\n", out);
        }
    }
}

static void write_method(FILE *out, const struct study *study, const char *command_line)
{
    fprintf(out,
            "<h2>Method</h2>\n<ul>\n<li>Each mode ran on a fresh <code>scene_server</code> at %u "
            "Hz, for %u ticks of warm-up and %u measured, with %s byte budget.\n%s</ul>\n",
            study->tick_hz, study->warm_up_ticks, study->ticks, study->budget_bytes_s ? "a" : "no",
            METHOD);
    fputs("<p>This command made the page, and gives the same bytes on any machine:\n<pre>", out);
    write_escaped(out, command_line);
    fputs("</pre>\n", out);
}

static void write_page(FILE *out, const struct study *study, const char *command_line)
{
    fputs(HEAD, out);
    if (!study_is_sound(study))
        fputs("<p class='failed'><b>This run failed its own checks: do not rely on it.</b>\n", out);
    fputs("<ul>\n", out);
    for (size_t i = 0; i < arrlenu(study->runs); i++)
        if (study->runs[i].series == SERIES_MAIN)
            write_finding(out, study, &study->runs[i]);
    fputs("</ul>\n", out);
    write_charts(out, study);
    fputs("<h2>All figures</h2>\n", out);
    for (size_t i = 0; i < arrlenu(study->runs); i++)
        write_figures(out, study, &study->runs[i]);
    write_method(out, study, command_line);
}

bool report_write(const struct study *study, const char *command_line)
{
    FILE *out = fopen(study->html_path, "we");
    bool written = false;
    if (out) {
        write_page(out, study, command_line);
        written = !ferror(out);
        written &= fclose(out) == 0;
    }
    if (!written)
        log_error("cannot write %s: %s", study->html_path, strerror(errno));
    return written;
}
