/* How a public call begins and ends, and checks that several make. */
#include "api/arguments.h"

Status refuse_null(const char *function, assay_error *error) {
    Error failure = {0};
    error_set(&failure, ASSAY_BAD_USAGE, "%s was given NULL for an argument that it needs",
              function);
    return error_deliver(ASSAY_BAD_USAGE, &failure, error);
}

Status call_open(Call *call, assay_error *error) {
    call->error = error;
    const Status status = context_open(&call->context, &call->failure);
    return status == ASSAY_OK ? ASSAY_OK : call_close(call, status);
}

Status call_close(Call *call, Status status) {
    context_close(&call->context);
    return error_deliver(status, &call->failure, call->error);
}

Status call_open_at_level(Call *call, double level, assay_error *error) {
    TRY(call_open(call, error));
    if (!(level > 0 && level < 1)) {
        return call_close(
            call, BAD_USAGE(&call->context, "the level must be above 0 and below 1, such as 0.95"));
    }
    call->context.level = level;
    return ASSAY_OK;
}
