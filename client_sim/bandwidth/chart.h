/* Draws SVG into an HTML page: axes, and the marks that the report's charts are made of.
 * Text given here is the program's own, and is not escaped. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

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
};

enum {
    PLOT_TOP_MARGIN = 44,
    PLOT_BOTTOM_MARGIN = 46
};

/* Opening draws the title, the grid and the axes. */
void plot_open(const struct plot *plot);
void plot_close(const struct plot *plot);

/* From a value to a pixel. Values outside the axis land on its edge. */
double plot_x(const struct plot *plot, double value);
double plot_y(const struct plot *plot, double value);

/* The rest take pixels. A `style` is a list of the page's CSS classes. */
void plot_text(const struct plot *plot, double x, double y, const char *style, const char *text);
void plot_line(const struct plot *plot, double x1, double y1, double x2, double y2,
               const char *style);
void plot_dot(const struct plot *plot, double x, double y, const char *style);
void plot_bar(const struct plot *plot, double x, double y, double thickness, const char *style);

/* Its text is also its style. */
struct label {
    double x, y;
    const char *text;
};

/* Writes each to the right of its point, moved down where it would cover another. Reorders them. */
void plot_labels(const struct plot *plot, struct label *labels, size_t count);
