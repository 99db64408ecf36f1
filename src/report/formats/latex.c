/* The LaTeX format: a fragment to \input, whose tables need the booktabs package. */
#include <string.h>

#include "report/format.h"
#include "report/formats/document.h"

/* Brackets and stars are braced, since \\ and \item would take them for their own arguments. */
static const char *replacement_of(const char *at) {
    static const char *const replacements[][2] = {{"\\", "\\textbackslash{}"},
                                                  {"~", "\\textasciitilde{}"},
                                                  {"^", "\\textasciicircum{}"},
                                                  {"<", "\\textless{}"},
                                                  {">", "\\textgreater{}"},
                                                  {"|", "\\textbar{}"},
                                                  {"{", "\\{"},
                                                  {"}", "\\}"},
                                                  {"&", "\\&"},
                                                  {"%", "\\%"},
                                                  {"$", "\\$"},
                                                  {"#", "\\#"},
                                                  {"_", "\\_"},
                                                  {"[", "{[}"},
                                                  {"]", "{]}"},
                                                  {"*", "{*}"},
                                                  {"`", "\\`{}"},
                                                  {"\"", "\\texttt{\\char34}"}};
    for (size_t i = 0; i < COUNT_OF(replacements); i++) {
        if (*at == *replacements[i][0]) {
            return replacements[i][1];
        }
    }
    return at[0] == '-' && at[1] == '-' ? "-{}" : NULL; /* not a dash */
}

static void escape(Buffer *output, const char *text) {
    for (const char *at = text; *at != '\0'; at++) {
        const char *replacement = replacement_of(at);
        buffer_add_bytes(output, replacement == NULL ? at : replacement,
                         replacement == NULL ? 1 : strlen(replacement));
    }
}

static void add_escaped(Buffer *output, const char *before, const char *text, const char *after) {
    static const CodeMarks marks = {escape, escape, "\\texttt{", "}"};
    buffer_add(output, before);
    add_prose(output, &marks, text);
    buffer_add(output, after);
}

static void add_number(Buffer *output, const char *before, const char *number) {
    const bool is_negative = number[0] == '-';
    buffer_add(output, before);
    add_escaped(output, is_negative ? "$-$" : "", number + is_negative, "");
}

static Status write_prose(const Page *page, Prose kind, const char *text) {
    const bool is_heading = kind == PROSE_HEADING;
    leave_blank_line(page);
    add_escaped(page->output, is_heading ? "\\subsection*{" : "", text, is_heading ? "}\n" : "\n");
    return ASSAY_OK;
}

/* Not the verbatim environment, which a line could end. */
static Status write_verbatim(const Page *page, TextList lines) {
    leave_blank_line(page);
    buffer_add(page->output, "\\begin{flushleft}\\ttfamily\\small\n");
    for (size_t i = 0; i < lines.count; i++) {
        const size_t indent = strspn(lines.items[i], " ");
        buffer_add(page->output, "\\mbox{}");
        buffer_add_repeated(page->output, '~', indent);
        add_escaped(page->output, "", lines.items[i] + indent, "\\\\\n");
    }
    buffer_add(page->output, "\\end{flushleft}\n");
    return ASSAY_OK;
}

static void write_row(Buffer *output, const Grid *grid, size_t row) {
    for (size_t i = 0; i < grid->column_count; i++) {
        const Cell *cell = &grid->columns[i].cells[row];
        const char *joint = i == 0 ? "" : " & ";
        if (grid->columns[i].is_numeric) {
            add_number(output, joint, cell->text);
        } else {
            add_escaped(output, joint, cell->text, "");
        }
        if (cell->low != NULL) {
            add_number(output, " (", cell->low);
            add_number(output, " to ", cell->high);
            buffer_add(output, ")");
        }
    }
    buffer_add(output, " \\\\\n");
}

static Status write_table(const Page *page, const char *title, Grid *grid) {
    Buffer *output = page->output;
    leave_blank_line(page);
    buffer_add(output, "\\begin{table}[htbp]\n\\centering\\small\n");
    if (*title != '\0') {
        add_escaped(output, "\\caption{", title, "}\n");
    }
    buffer_add(output, "\\begin{tabular}{");
    for (size_t i = 0; i < grid->column_count; i++) {
        buffer_add(output, grid->columns[i].is_numeric ? "r" : "l");
    }
    buffer_add(output, "}\n\\toprule\n");
    for (size_t i = 0; i < grid->column_count; i++) {
        add_escaped(output, i == 0 ? "" : " & ", grid->columns[i].header, "");
    }
    buffer_add(output, " \\\\\n\\midrule\n");
    for (size_t row = 0; row < grid->row_count; row++) {
        write_row(output, grid, row);
    }
    buffer_add(output, "\\bottomrule\n\\end{tabular}\n");
    for (size_t i = 0; i < grid->footnotes.count; i++) {
        add_escaped(output, "\\par{\\footnotesize ", grid->footnotes.items[i], "}\n");
    }
    buffer_add(output, "\\end{table}\n");
    return ASSAY_OK;
}

static Status write_list(const Page *page, const char *title, TextList items, bool is_warning) {
    (void)is_warning;
    leave_blank_line(page);
    add_escaped(page->output, "\\subsubsection*{", title, "}\n\\begin{itemize}\n");
    for (size_t i = 0; i < items.count; i++) {
        add_escaped(page->output, "\\item ", items.items[i], "\n");
    }
    buffer_add(page->output, "\\end{itemize}\n");
    return ASSAY_OK;
}

static Status render(Context *context, const Report *report, const void *settings, Buffer *output) {
    static const Markup markup = {write_prose, write_verbatim, write_table, write_list, NULL};
    buffer_add(output, "% Needs \\usepackage{booktabs}\n");
    return write_document(context, report, &markup, settings, output);
}

static const Parameter parameters[] = {{SHOW_ALL_PARAMETER}, {ONE_TABLE_PARAMETER}, {0}};

const Format latex_format = {
    .entry = {"latex", "the text's content, with booktabs tables, for a paper", parameters,
              sizeof(DocumentSettings)},
    .extension = ".tex",
    .render = render,
};
