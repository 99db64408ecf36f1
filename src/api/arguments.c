/* Checks of arguments that several public functions make. */
#include "api/arguments.h"

Status refuse_null(const char *function, assay_error *error) {
    Error failure = {0};
    error_set(&failure, ASSAY_BAD_USAGE, "%s was given NULL for an argument that it needs",
              function);
    return error_deliver(ASSAY_BAD_USAGE, &failure, error);
}

Status context_open_at_level(Context *context, Error *error, double level) {
    TRY(context_open(context, error));
    if (!(level > 0 && level < 1)) {
        return BAD_USAGE(context, "the level must be above 0 and below 1, such as 0.95");
    }
    context->level = level;
    return ASSAY_OK;
}
