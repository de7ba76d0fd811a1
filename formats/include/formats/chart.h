/* Draws charts as SVG, in an HTML page or as a file of their own: axes, and the marks that charts
 * are made of. All text is escaped. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* For the <style> of a page that holds charts. */
extern const char CHART_STYLE[];

void write_as_markup(FILE *out, const char *text);

struct axis {
    const char *title; /* NULL for an axis that is not drawn */
    double least, most;
    bool is_log;
};

/* Each widens the range to round numbers. */
struct axis axis_log(const char *title, double least, double most);
struct axis axis_linear(const char *title, double most);

struct plot {
    FILE *out;
    const char *title;
    double width, height;             /* of the whole picture, in pixels */
    double left_margin, right_margin; /* around the plotted area */
    struct axis x, y;
    bool stands_alone; /* as a file, so it carries its own style and background */
};

enum {
    PLOT_TOP_MARGIN = 44,
    PLOT_BOTTOM_MARGIN = 46
};

/* Opening draws the title, the grid and the axes. */
void plot_open(const struct plot *plot);
void plot_close(const struct plot *plot);

/* From a value to a pixel. Values outside the axis land on its edge. A log axis has no place for
 * 0, so leave out the mark of such a value, and say it in words. */
double plot_x(const struct plot *plot, double value);
double plot_y(const struct plot *plot, double value);

/* The rest take pixels. A `style` is a list of CSS classes. */
void plot_text(const struct plot *plot, double x, double y, const char *style, const char *text);
void plot_line(const struct plot *plot, double x1, double y1, double x2, double y2,
               const char *style);
void plot_dot(const struct plot *plot, double x, double y, const char *style);
void plot_bar(const struct plot *plot, double x, double y, double thickness, const char *style);

/* One hue in steps from light to dark, which reads in grey and with any colour vision. */
enum {
    SHADE_COUNT = 6
};

struct plot_box {
    double x, y, width, height;
};

/* `text`, in its middle, may be NULL. */
void plot_cell(const struct plot *plot, struct plot_box box, size_t shade, const char *text);

/* A row of cells, one for each shade, that starts at `first`. */
void plot_legend(const struct plot *plot, struct plot_box first,
                 const char *const labels[SHADE_COUNT]);

void plot_box(const struct plot *plot, struct plot_box box, const char *style);

struct label {
    double x, y;
    const char *style, *text;
};

/* Writes each to the right of its point, moved down where it would cover another. Reorders them. */
void plot_labels(const struct plot *plot, struct label *labels, size_t count);
