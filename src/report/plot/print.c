/* A figure as PDF or PNG at a journal's width: its SVG, drawn by librsvg on a surface of Cairo's.
 */
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>

#include "report/format.h"
#include "report/plot/svg.h"
#include "report/tree.h"

enum { SINGLE_COLUMN_MM = 89, DOUBLE_COLUMN_MM = 183, MAX_PIXELS = 32767 };

static const double POINTS_PER_INCH = 72;
static const double POINTS_PER_MM = 72 / 25.4;
static const double POINTS_PER_PIXEL =
    0.68; /* text is then 8.2 points high, and 7.5 at the ticks */

/* The libraries take longer to load than most commands take to run, so they are loaded on first
 * use. These declare the little that is needed of rsvg.h (2.46 or later) and cairo.h. */
typedef struct Rectangle {
    double x, y, width, height;
} Rectangle;

typedef int (*CairoWrite)(void *sink, const unsigned char *bytes, unsigned length);

enum { CAIRO_RGB24 = 1, CAIRO_PDF_CREATE_DATE = 5 };

#define PAINTER_FUNCTIONS(F)                                                           \
    F(void *, rsvg_handle_new_from_data, const char *, size_t, void **)                \
    F(int, rsvg_handle_render_document, void *, void *, const Rectangle *, void **)    \
    F(void, g_object_unref, void *)                                                    \
    F(void *, cairo_pdf_surface_create_for_stream, CairoWrite, void *, double, double) \
    F(void, cairo_pdf_surface_set_metadata, void *, int, const char *)                 \
    F(void *, cairo_image_surface_create, int, int, int)                               \
    F(int, cairo_surface_write_to_png_stream, void *, CairoWrite, void *)              \
    F(void, cairo_surface_finish, void *)                                              \
    F(int, cairo_surface_status, void *)                                               \
    F(void, cairo_surface_destroy, void *)                                             \
    F(void *, cairo_create, void *)                                                    \
    F(void, cairo_destroy, void *)

static struct {
#define DECLARE(result, name, ...) result (*(name))(__VA_ARGS__);
    PAINTER_FUNCTIONS(DECLARE)
    bool is_loaded;
} painter;

static void load_painter(void) {
    void *library = dlopen("librsvg-2.so.2", RTLD_NOW | RTLD_LOCAL);
    painter.is_loaded = library != NULL;
#define LOAD(result, name, ...) \
    painter.is_loaded =         \
        painter.is_loaded && (*(void **)&painter.name = dlsym(library, #name)) != NULL;
    PAINTER_FUNCTIONS(LOAD)
}

static Status require_painter(Context *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_painter);
    return painter.is_loaded
               ? ASSAY_OK
               : FAIL(
                     context, ASSAY_SYSTEM_ERROR,
                     "PDF and PNG need librsvg 2.46 or later, which could not be loaded; on Debian "
                     "or Ubuntu install librsvg2-2 and fonts-liberation, or write SVG");
}

typedef struct PrintSettings {
    const char *figure;
    bool title;
    double width; /* in millimetres; NaN for one column, or two if it needs them */
    int64_t dpi;  /* 0 for PDF */
} PrintSettings;

static int take_bytes(void *output, const unsigned char *bytes, unsigned length) {
    buffer_add_bytes(output, (const char *)bytes, length);
    return 0;
}

/* `paper` is in the surface's units. */
static bool paint(const Buffer *svg, Rectangle paper, bool is_pdf, Buffer *output) {
    void *surface = is_pdf ? painter.cairo_pdf_surface_create_for_stream(take_bytes, output,
                                                                         paper.width, paper.height)
                           : painter.cairo_image_surface_create(CAIRO_RGB24, (int)paper.width,
                                                                (int)paper.height);
    if (is_pdf) { /* so that one figure is always the same bytes */
        painter.cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_CREATE_DATE, "");
    }
    void *pen = painter.cairo_create(surface);
    void *drawing = painter.rsvg_handle_new_from_data(buffer_text(svg), svg->length, NULL);
    bool is_done =
        drawing != NULL && painter.rsvg_handle_render_document(drawing, pen, &paper, NULL);
    painter.cairo_destroy(pen);
    is_done &=
        is_pdf || painter.cairo_surface_write_to_png_stream(surface, take_bytes, output) == 0;
    painter.cairo_surface_finish(surface);
    is_done &= painter.cairo_surface_status(surface) == 0;
    painter.cairo_surface_destroy(surface);
    if (drawing != NULL) {
        painter.g_object_unref(drawing);
    }
    return is_done;
}

static Status render(Context *context, const Report *report, const void *given, Buffer *output) {
    const PrintSettings *settings = given;
    const Figure *figure = NULL;
    TRY(svg_find_figure(context, report, settings->figure, &figure));
    TRY(require_painter(context));
    double points = (isnan(settings->width) ? SINGLE_COLUMN_MM : settings->width) * POINTS_PER_MM;
    Buffer svg = {.arena = context->arena};
    Paper paper = {.width = floor(points / POINTS_PER_PIXEL)};
    const SvgUse use = settings->title ? SVG_STANDALONE : SVG_UNTITLED;
    TRY(svg_write_on_paper(context, figure, use, &paper, &svg));
    if (isnan(settings->width) && paper.width * POINTS_PER_PIXEL > points) {
        points = DOUBLE_COLUMN_MM * POINTS_PER_MM;
        paper = (Paper){.width = floor(points / POINTS_PER_PIXEL)};
        svg.length = 0;
        TRY(svg_write_on_paper(context, figure, use, &paper, &svg));
    }
    const bool is_pdf = settings->dpi == 0;
    Rectangle area = {.width = is_pdf ? points
                                      : round(points / POINTS_PER_INCH * (double)settings->dpi)};
    area.height = area.width * paper.height / paper.width;
    if (!is_pdf && fmax(area.width, area.height) > MAX_PIXELS) {
        return BAD_USAGE(context,
                         "this figure would be over %d pixels long; lower png's dpi, or write PDF",
                         MAX_PIXELS);
    }
    return paint(&svg, area, is_pdf, output)
               ? ASSAY_OK
               : FAIL(context, ASSAY_SYSTEM_ERROR,
                      "librsvg could not draw the figure '%s'; write SVG", figure->name);
}

static const Parameter parameters[] = {
    {PARAMETER(INTEGER, "dpi", PrintSettings, dpi), .fallback = "600", .minimum = 36,
     .maximum = 1200, .help = "pixels to the inch"},
    {PARAMETER(TEXT, "figure", PrintSettings, figure),
     .help = "the figure to draw, in place of the main one; a wrong name lists them"},
    {PARAMETER(SWITCH, "title", PrintSettings, title), .help = "print the title"},
    {PARAMETER(NUMBER, "width", PrintSettings, width), .minimum = 40, .maximum = 400,
     .help = "in millimetres (default: 89, or 183 if it needs two columns)"},
    {0},
};

const Format png_format = {
    .entry = {"png", "one figure, at a journal's column width", parameters, sizeof(PrintSettings)},
    .extension = ".png",
    .is_binary = true,
    .render = render,
};

const Format pdf_format = {
    .entry = {"pdf", "the same, with lines and text that stay sharp", parameters + 1,
              sizeof(PrintSettings)},
    .extension = ".pdf",
    .is_binary = true,
    .render = render,
};
