/* A Target: what is to be predicted, row by row.
 *
 * Whatever differs by kind is decided in a switch without a default, so a new kind fails to compile
 * until each has handled or refused it. Elsewhere, code may ask for the one kind that it needs, but
 * takes "not classes" to mean numbers only behind target_require_scalar. */
#ifndef ASSAY_DATA_TARGET_H
#define ASSAY_DATA_TARGET_H

#include "data/table.h"

typedef enum TargetKind { TARGET_CLASSES, TARGET_NUMBERS } TargetKind;

/* The choices of --problem. */
extern const char *const target_kind_names[];

typedef struct Target {
    TargetKind kind;
    const double *values;   /* of numbers */
    const int32_t *classes; /* indices into `class_names` */
    const char *const *class_names;
    size_t class_count;  /* 0 for numbers; includes declared classes that never occur */
    int32_t positive;    /* of two classes; MISSING_CODE if there is none */
    const double *costs; /* [actual][predicted]: what --cost-matrix gives; may be NULL */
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
