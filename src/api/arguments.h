/* Checks of arguments that several public functions make. */
#ifndef ASSAY_API_ARGUMENTS_H
#define ASSAY_API_ARGUMENTS_H

#include "base/context.h"

/* What a public function returns when an argument that it needs is NULL. */
Status refuse_null(const char *function, assay_error *error);

/* As context_open, with the caller's confidence level. */
MUST_USE Status context_open_at_level(Context *context, Error *error, double level);

#endif
