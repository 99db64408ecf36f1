/* assay: evaluation of predictive models. This header brings in the whole public API.
 *
 * Rules that hold everywhere:
 * - A call that can fail returns an assay_status and, on failure, fills the caller's assay_error,
 *   which may be NULL. Its outputs are then NULL or unset, and nothing needs freeing.
 * - Text is UTF-8. A pointer argument is borrowed for the call unless its comment says otherwise.
 * - A struct that a callback is given belongs to the library, lasts for the call, and may gain
 *   fields at its end. Enums may gain values.
 * - Every *_free accepts NULL.
 * - The library never prints, exits or keeps mutable global state. Different handles may be used
 *   from different threads at once, and so may one handle through const pointers. */
#ifndef ASSAY_H
#define ASSAY_H

#include "assay/arrays.h"
#include "assay/core.h"
#include "assay/learner.h"
#include "assay/metric.h"
#include "assay/monitor.h"
#include "assay/report.h"
#include "assay/request.h"
#include "assay/table.h"

#endif
