/* The inside of a Report, for the code that builds it and the renderers that read it. */
#ifndef ASSAY_REPORT_TREE_H
#define ASSAY_REPORT_TREE_H

#include "base/text.h"
#include "io/file_ledger.h"
#include "report/figure.h"
#include <pthread.h>

/* A tag from 0 up is itself an integer, so that a list of row indices takes four bytes a row and
 * each item still has an address. A negative tag opens a Node, and is the complement of its type.
 */
struct assay_value {
    int32_t tag;
};

typedef struct Node {
    Value value;
    const char *key; /* NULL in a list */
} Node;

typedef struct Scalar {
    Node node;
    union {
        size_t integer; /* a boolean too */
        double number;
        const char *text;
    };
} Scalar;

typedef struct Deferred {
    DeferredItems items;
    const Value *made; /* the whole list, once an item has been asked for */
} Deferred;

typedef struct Container {
    Node node;
    Report *report;
    struct Container *parent;
    Node **members;
    const Value *indices; /* in place of `members`, for put_indices */
    Deferred *deferred;   /* likewise, for put_deferred_list */
    size_t count;
    size_t capacity;
    bool has_style;
    Style style;
    float importance;
} Container;

typedef struct ViewColumn {
    const char *header;
    const char *path;
    Style style;
    const double *numbers; /* a whole column has one of these */
    const char *const *texts;
    bool has_counts;     /* the numbers are integers */
    bool takes_decimals; /* of the column before */
    bool is_detail;
} ViewColumn;

struct View {
    Report *report;
    const char *name;
    const Value *rows;
    size_t column_length; /* where there are whole columns and no `rows` */
    ViewColumn *columns;
    size_t column_count;
    size_t column_capacity;
    size_t row_limit;
    size_t screen_row_limit;
    const char *screen_rows; /* which those are, or NULL */
    bool is_detail;          /* as a whole, so that no column is by itself */
    Audience audience;
};

struct Figure {
    Report *report;
    const char *name; /* no other figure of the report has it */
    const char *title;
    const char *caption;
    Axis x;
    Axis y;
    Series *series; /* each has its own `x` and `y` */
    size_t series_count;
    size_t series_capacity;
    const RankDiagram *ranks; /* in place of axes and series, or NULL */
    const char *method;       /* may be NULL */
    bool is_featured;
};

typedef enum BlockKind {
    BLOCK_HEADING,
    BLOCK_PARAGRAPH,
    BLOCK_VERBATIM,
    BLOCK_TABLE,
    BLOCK_FIGURE
} BlockKind;

typedef struct Block {
    BlockKind kind;
    const char *text; /* of a table or figure, its title, which may be empty */
    const View *view;
    const Figure *figure;
    bool is_detail;
    const char *screen_text; /* in place of `text`, or NULL */
} Block;

/* A text of the report that names options. The report holds it in the shell's spelling. */
typedef struct MarkedText {
    const char *shell;
    const char *python;
    const char *marked;
    const struct MarkedText *next;
} MarkedText;

enum { RECENT_TEXT_COUNT = 256 };

struct assay_report {
    Arena arena;
    bool out_of_memory;
    bool wants_figures;
    bool adds_detail;
    pthread_mutex_t making; /* held by a reader that makes a deferred list */
    Value *root;
    Value *notes;
    Value *answer;
    Value *inputs; /* set by report_finish */
    TextList methods;
    TextList method_names;
    TextList answers_changed; /* pairs: an answer, and what the screen has for it, or "" */
    Note *journal;            /* the notes and readings with their gists, set by report_finish */
    size_t journal_count;
    RowStream stream; /* `fill` is NULL if there is none */
    const Value *stream_rows;
    double *stream_cells; /* scratch for making those, under `making` */
    Block *blocks;
    size_t block_count;
    size_t block_capacity;
    const char
        *recent_texts[RECENT_TEXT_COUNT];     /* so that keys and names are seldom copied twice */
    _Atomic(const MarkedText *) marked_texts; /* grows under readers, with a deferred list */
    Provenance provenance;
    const char *study;             /* may be NULL */
    FileLedger files;              /* those of its request, so that saving it replaces no input */
    const struct Sliders *sliders; /* a chain */
    struct KeptPredictions *predictions; /* of a run that was asked to keep them; else NULL */
};

/* The reason given to a null when the analysis gave none. */
extern const char general_reason[];

/* These note in the report that memory ran out, and then return NULL. */
void *report_allocate(Report *report, size_t count, size_t size);
void *report_grow(Report *report, void *items, size_t *capacity, size_t needed, size_t size);
const char *report_copy(Report *report, const char *text); /* as valid UTF-8, unmarked */

/* One of the report's own texts with its marks again, for copying it to another place. */
const char *report_marked(const Report *report, const char *text);

void report_add_block(Report *report, Block block);

/* A list or object without a parent. */
Value *container_new(Report *report, assay_type type);

/* Items `first` to `end` of a deferred list, as a list of their own in `report`. */
const Value *deferred_make(const Deferred *deferred, size_t first, size_t end, Report *report);

/* The whole of it, made once. If memory runs out, the report says so and items are missing. */
const Value *deferred_whole(const Container *list);

size_t view_row_count(const View *view);

/* NULL for an empty cell. A cell of a whole column is made in `scratch`. */
const Value *view_cell(const View *view, size_t row, const ViewColumn *column, Scalar *scratch);

/* What goes around a stream's rows and labels in one format. */
typedef struct RowMarks {
    const char *start;
    const char *end;
    const char *between;
    const char *quote;
} RowMarks;

void stream_write_names(const RowStream *stream, RowMarks marks, Buffer *output);
MUST_USE Status stream_write_rows(Context *context, const RowStream *stream, RowMarks marks,
                                  Buffer *output);

/* Whether it is an object that put_estimate made, or one of the same shape. */
bool value_is_estimate(const Value *value);

#endif
