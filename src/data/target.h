/* A Target: what is to be predicted, row by row.
 *
 * Whatever differs by kind is decided in a switch without a default, so a new kind fails to compile
 * until each has handled or refused it. Elsewhere, code may ask for the one kind that it needs, but
 * takes "not classes" to mean numbers only behind target_require_scalar. */
#ifndef ASSAY_DATA_TARGET_H
#define ASSAY_DATA_TARGET_H

#include "data/table.h"

typedef enum TargetKind {
    TARGET_CLASSES,
    TARGET_NUMBERS,
    TARGET_LABELS,   /* a set of them a row */
    TARGET_RANKINGS, /* a row is a query */
    TARGET_TIMES     /* until an event or a censoring */
} TargetKind;

/* The distinct sets among the actual and the predicted. Set s has the labels from labels[starts[s]]
 * up to labels[starts[s + 1]], ascending. */
typedef struct LabelSets {
    size_t label_count;
    const size_t *starts;
    const int32_t *labels;
} LabelSets;

/* Documents of a query that have one score. Those with a grade above 0 are relevant. */
typedef struct TiedDocuments {
    size_t before; /* how many rank higher */
    size_t count;
    size_t relevant;
    double mean_grade; /* a negative grade counts as 0 */
} TiedDocuments;

/* Ranking r is ties[starts[r]] up to ties[starts[r + 1]], from the top. Only those with a relevant
 * document are listed. */
typedef struct Rankings {
    const size_t *starts;
    const TiedDocuments *ties;
} Rankings;

/* The quantiles that models predict. */
typedef struct QuantileLevels {
    size_t count;
    const double *items;          /* ascending */
    const char *nominal_coverage; /* the last less the first, as a Scale's ideal */
} QuantileLevels;

/* The choices of --problem. */
extern const char *const target_kind_names[];

typedef struct Target {
    TargetKind kind;
    const double *values;   /* of numbers and times */
    const int32_t *classes; /* indices into `class_names`, `sets` or `rankings` */
    const char *const *class_names;
    size_t class_count;  /* 0 for other kinds; includes declared classes that never occur */
    int32_t positive;    /* of two classes; MISSING_CODE if there is none */
    const double *costs; /* [actual][predicted]: what --cost-matrix gives; may be NULL */
    const LabelSets *sets;
    const Rankings *rankings;     /* the ideal ones */
    const double *events;         /* of times: 1 for an event, 0 for a censoring */
    const QuantileLevels *levels; /* of numbers; NULL unless some model predicts quantiles */
    const ColumnSummary *summary; /* of `values` or `classes`; may be NULL */
} Target;

/* For messages: "classes", "numbers". */
const char *target_kind_noun(TargetKind kind);

/* The target of the given rows, in the given order. */
MUST_USE Status target_select(Arena *arena, const Target *target, const int32_t *rows, size_t count,
                              Target *selected);

/* Bad input unless each row has one class or one number. */
MUST_USE Status target_require_scalar(Context *context, const Target *target, const char *source);

/* Of a scalar target: the row's number, or its class's index. */
static inline double target_scalar(const Target *target, size_t row) {
    return target->kind == TARGET_NUMBERS ? target->values[row] : target->classes[row];
}

/* Of a scalar target: the number of outputs that a model gives for a row. */
static inline size_t target_width(const Target *target) {
    return target->kind == TARGET_NUMBERS ? 1 : target->class_count;
}

#endif
