/* How a public call begins and ends, and checks that several make. */
#ifndef ASSAY_API_ARGUMENTS_H
#define ASSAY_API_ARGUMENTS_H

#include "base/context.h"

/* What a public function returns when an argument that it needs is NULL. */
Status refuse_null(const char *function, assay_error *error);

/* One public call's context, and the error that it ends with. It must not move while it is open. */
typedef struct Call {
    Context context;
    Error failure;
    assay_error *error; /* the caller's; may be NULL */
} Call;

/* If this fails, the call is over and `error` is filled. */
MUST_USE Status call_open(Call *call, assay_error *error);

/* Frees the context, and returns `status` as the caller is to get it. */
Status call_close(Call *call, Status status);

/* As call_open, at the caller's confidence level, which it checks. */
MUST_USE Status call_open_at_level(Call *call, double level, assay_error *error);

#endif
