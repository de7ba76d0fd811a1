#include <formats/chart.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LABEL_WIDTH = 70,
    LABEL_HEIGHT = 13,
    FIRST_DARK_SHADE = 4
};

const char CHART_STYLE[] =
    "svg { font: 13px system-ui, Helvetica, Arial, sans-serif; color: #1b1f24 }\n"
    "text { fill: currentColor; dominant-baseline: central }\n"
    "rect, circle { fill: currentColor }\n"
    "line { stroke: currentColor; stroke-width: 2 }\n"
    ".grid { color: #e1e5e9; stroke-width: 1 }\n"
    ".limit { color: #59636e; stroke-width: 1; stroke-dasharray: 4 3 }\n"
    ".title { font-weight: 600; font-size: 14px } .note { color: #59636e; font-size: 12px }\n"
    ".small { font-size: 11px } .middle { text-anchor: middle } .end { text-anchor: end }\n"
    ".faint { opacity: .35 } .white { color: #fff } .failed { color: #c01020 }\n"
    ".shade0 { color: #f4f4f4 } .shade1 { color: #deebf7 } .shade2 { color: #b0d2e8 }\n"
    ".shade3 { color: #6baed6 } .shade4 { color: #2171b5 } .shade5 { color: #08306b }\n";

void write_as_markup(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
    }
}

struct axis axis_log(const char *title, double least, double most)
{
    least = pow(10, floor(log10(fmax(least, 1e-3))));
    return (struct axis){title, least, fmax(pow(10, ceil(log10(most))), 10 * least), true};
}

/* 1, 2 or 5 times a power of ten, such that five steps cover the range. */
static double round_step(double range)
{
    double power = pow(10, floor(log10(range / 5))), steps = range / power;
    return power * (steps <= 5 ? 1 : steps <= 10 ? 2 : steps <= 25 ? 5 : 10);
}

struct axis axis_linear(const char *title, double most)
{
    double step = round_step(most);
    return (struct axis){title, 0, ceil(most / step) * step, false};
}

static double share_of(const struct axis *axis, double value)
{
    value = fmin(fmax(value, axis->least), axis->most);
    return axis->is_log ? log(value / axis->least) / log(axis->most / axis->least)
                        : (value - axis->least) / (axis->most - axis->least);
}

double plot_x(const struct plot *plot, double value)
{
    double span = plot->width - plot->left_margin - plot->right_margin;
    return plot->left_margin + share_of(&plot->x, value) * span;
}

double plot_y(const struct plot *plot, double value)
{
    double bottom = plot->height - PLOT_BOTTOM_MARGIN;
    return bottom - share_of(&plot->y, value) * (bottom - PLOT_TOP_MARGIN);
}

void plot_text(const struct plot *plot, double x, double y, const char *style, const char *text)
{
    fprintf(plot->out, "<text x='%.1f' y='%.1f' class='%s'>", x, y, style);
    write_as_markup(plot->out, text);
    fputs("</text>\n", plot->out);
}

void plot_line(const struct plot *plot, double x1, double y1, double x2, double y2,
               const char *style)
{
    fprintf(plot->out, "<line x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f' class='%s'/>\n", x1, y1, x2,
            y2, style);
}

void plot_dot(const struct plot *plot, double x, double y, const char *style)
{
    fprintf(plot->out, "<circle cx='%.1f' cy='%.1f' r='4' class='%s'/>\n", x, y, style);
}

void plot_box(const struct plot *plot, struct plot_box box, const char *style)
{
    fprintf(plot->out, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' class='%s'/>\n", box.x,
            box.y, box.width, box.height, style);
}

void plot_bar(const struct plot *plot, double x, double y, double thickness, const char *style)
{
    struct plot_box bar = {plot->left_margin, y - thickness / 2, x - plot->left_margin, thickness};
    plot_box(plot, bar, style);
}

void plot_cell(const struct plot *plot, struct plot_box box, size_t shade, const char *text)
{
    char style[32];
    snprintf(style, sizeof style, "shade%zu", shade);
    plot_box(plot, box, style);
    if (text)
        plot_text(plot, box.x + box.width / 2, box.y + box.height / 2,
                  shade >= FIRST_DARK_SHADE ? "middle white" : "middle", text);
}

void plot_legend(const struct plot *plot, struct plot_box first,
                 const char *const labels[SHADE_COUNT])
{
    for (size_t shade = 0; shade < SHADE_COUNT; shade++, first.x += first.width + 2)
        plot_cell(plot, first, shade, labels[shade]);
}

static void format_tick(char *text, size_t capacity, double value)
{
    static const char *const suffixes[] = {"", "k", "M", "G"};
    size_t thousands = 0;
    for (; value >= 999.5 && thousands < 3; thousands++)
        value /= 1000;
    snprintf(text, capacity, "%g%s", value, suffixes[thousands]);
}

static void draw_grid(const struct plot *plot, const struct axis *axis)
{
    double bottom = plot->height - PLOT_BOTTOM_MARGIN, right = plot->width - plot->right_margin;
    double step = axis->is_log ? 1 : round_step(axis->most);
    long count = lround(axis->is_log ? log10(axis->most / axis->least) : axis->most / step);
    for (long i = 0; i <= count; i++) {
        double value = axis->is_log ? axis->least * pow(10, (double)i) : (double)i * step;
        char text[32];
        format_tick(text, sizeof text, value);
        if (axis == &plot->x) {
            double x = plot_x(plot, value);
            plot_line(plot, x, PLOT_TOP_MARGIN, x, bottom, "grid");
            plot_text(plot, x, bottom + 12, "note middle", text);
        } else {
            double y = plot_y(plot, value);
            plot_line(plot, plot->left_margin, y, right, y, "grid");
            plot_text(plot, plot->left_margin - 8, y, "note end", text);
        }
    }
}

static void draw_axis(const struct plot *plot, const struct axis *axis)
{
    if (!axis->title)
        return;
    draw_grid(plot, axis);
    double middle_x = (plot->left_margin + plot->width - plot->right_margin) / 2;
    if (axis == &plot->x)
        fprintf(plot->out, "<text x='%.1f' y='%.1f'", middle_x, plot->height - 14);
    else
        fprintf(plot->out, "<text transform='translate(10 %.1f) rotate(-90)'", plot->height / 2);
    fputs(" class='note middle'>", plot->out);
    write_as_markup(plot->out, axis->title);
    fprintf(plot->out, "%s</text>\n", axis->is_log ? " (log scale)" : "");
}

void plot_open(const struct plot *plot)
{
    fprintf(plot->out, "<svg%s viewBox='0 0 %.0f %.0f' width='%.0f' role='img' aria-label='",
            plot->stands_alone ? " xmlns='http://www.w3.org/2000/svg'" : "", plot->width,
            plot->height, plot->width);
    write_as_markup(plot->out, plot->title);
    fputs("'>\n", plot->out);
    if (plot->stands_alone) {
        fprintf(plot->out, "<style>\n%s</style>\n", CHART_STYLE);
        plot_box(plot, (struct plot_box){0, 0, plot->width, plot->height}, "white");
    }
    plot_text(plot, plot->stands_alone ? plot->left_margin : 0, plot->stands_alone ? 24 : 14,
              "title", plot->title);
    draw_axis(plot, &plot->x);
    draw_axis(plot, &plot->y);
}

void plot_close(const struct plot *plot)
{
    fputs("</svg>\n", plot->out);
}

static int compare_heights(const void *a, const void *b)
{
    const struct label *first = a, *second = b;
    return (first->y > second->y) - (first->y < second->y);
}

void plot_labels(const struct plot *plot, struct label *labels, size_t count)
{
    qsort(labels, count, sizeof *labels, compare_heights);
    for (size_t i = 0; i < count; i++) {
        for (size_t above = 0; above < i; above++)
            if (fabs(labels[i].x - labels[above].x) < LABEL_WIDTH)
                labels[i].y = fmax(labels[i].y, labels[above].y + LABEL_HEIGHT);
        plot_text(plot, labels[i].x + 6, labels[i].y, labels[i].style, labels[i].text);
    }
}
