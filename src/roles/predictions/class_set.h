/* Classes by name, whatever their spelling: 1 and 1.0 are one class, as are Yes and yes. */
#ifndef ASSAY_ROLES_PREDICTIONS_CLASS_SET_H
#define ASSAY_ROLES_PREDICTIONS_CLASS_SET_H

#include "base/dictionary.h"
#include "base/text.h"

typedef struct ClassSet {
    TextList names; /* each as first spelt; borrowed */
    Dictionary keys;
    Buffer key;
    bool is_literal; /* each spelling is a class of its own */
} ClassSet;

ClassSet class_set_start(Arena *arena);

/* Does nothing if the class is there already. */
MUST_USE Status class_set_add(ClassSet *set, const char *name);

/* An index into `names`, or -1. */
int32_t class_set_find(ClassSet *set, const char *name);

/* As class_set_find, for a name that was made fit for a header: `Iris.setosa`, `X1`. */
int32_t class_set_find_header(ClassSet *set, const char *name);

#endif
