/* A figure in the page, and the sliders that move it. */
#include "report/html/html.h"

#include "report/plot/svg.h"
#include "report/sliders.h"

static void add_datum(const Html *html, const char *name, double value) {
    buffer_format(html->output, " data-%s=\"%s\"", name, number_exact(value).text);
}

/* Only the data: the script makes the controls, which would be dead without it. */
static void write_sliders(const Html *html, const Sliders *sliders) {
    html_text(html, "<ol class=\"choices\" hidden data-line=\"", sliders->line_name, "\"");
    html_text(html, " data-point=\"", sliders->point_name, "\"");
    add_datum(html, "share", sliders->share);
    add_datum(html, "fp", sliders->cost_fp);
    add_datum(html, "fn", sliders->cost_fn);
    add_datum(html, "tn", sliders->cost_tn);
    add_datum(html, "tp", sliders->cost_tp);
    buffer_add(html->output, ">\n");
    for (size_t i = 0; i < sliders->count; i++) {
        buffer_add(html->output, "<li");
        add_datum(html, "x", sliders->x[i]);
        add_datum(html, "y", sliders->y[i]);
        html_text(html, ">", sliders->names[i], "</li>\n");
    }
    buffer_add(html->output, "</ol>\n");
}

Status html_figure(const Html *html, size_t index) {
    const Figure *figure = html->report->blocks[index].figure;
    html_start_block(html, "figure", index);
    html_text(html, " data-figure=\"", figure->name, "\">\n");
    html_text(html, "<figcaption><h3>", figure->title, "</h3>");
    html_text(html, "<p>", figure->caption, "</p></figcaption>\n");
    html_text(html, "<div class=\"picture\" tabindex=\"0\" role=\"group\" aria-label=\"",
              figure->title, "\">");
    TRY(svg_write(html->context, figure, SVG_INLINE, html->first_id + index, html->output));
    buffer_add(html->output, "</div>\n");
    for (const Sliders *at = html->report->sliders; at != NULL; at = at->next) {
        if (at->figure == figure && !html->is_embedded) {
            write_sliders(html, at);
        }
    }
    buffer_add(html->output, "</figure>\n");
    return ASSAY_OK;
}
