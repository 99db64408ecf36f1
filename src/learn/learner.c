/* What is done for all learners. */
#include "learn/learner.h"

#include "base/number.h"
#include "data/sparse.h"

static Status check_total_weight(Context *context, const Learner *learner, const Dataset *dataset) {
    double total = 0;
    for (size_t row = 0; row < dataset->row_count - dataset->held_out_count; row++) {
        total += dataset->weights[row];
    }
    if (total > learner->max_weight) {
        return BAD_INPUT(context,
                         "%s: the row weights add up to more than %s, too much for %s, which takes "
                         "them for counts; divide them all by a constant",
                         dataset->source, number_exact(learner->max_weight).text,
                         learner->entry.name);
    }
    return ASSAY_OK;
}

const SparseBlock *learner_sparse(const Learner *learner, const void *settings,
                                  const Dataset *dataset) {
    const bool reads = (learner->traits & READS_SPARSE) != 0 &&
                       (learner->needs_cells == NULL || !learner->needs_cells(settings, dataset)) &&
                       ((learner->traits & IS_USERS_OWN) != 0 || dataset->sparse_is_moderate);
    return reads ? dataset->sparse : NULL;
}

Status learner_prepare(Context *context, const Spec *learner, Dataset *dataset,
                       const void **prepared) {
    const Learner *descriptor = learner_of(learner);
    const bool has_classes = dataset->target.kind == TARGET_CLASSES;
    if ((descriptor->traits & (has_classes ? LEARNS_CLASSES : LEARNS_VALUES)) == 0) {
        return BAD_INPUT(context,
                         "%s: %s predicts %s, but the target '%s' holds %s; choose another "
                         "learner, or set ⟦--target⟧ or ⟦--problem⟧",
                         dataset->source, descriptor->entry.name,
                         has_classes ? "numbers" : "classes", dataset->target_name,
                         target_kind_noun(dataset->target.kind));
    }
    if (descriptor->max_weight > 0 && dataset->weights != NULL) {
        TRY(check_total_weight(context, descriptor, dataset));
    }
    if (dataset->sparse != NULL && (descriptor->traits & IS_USERS_OWN) == 0) {
        dataset->sparse_is_moderate =
            dataset->sparse_is_moderate || sparse_is_moderate(dataset->sparse);
    }
    const bool reads_sparse = learner_sparse(descriptor, learner->settings, dataset) != NULL;
    if (dataset->sparse != NULL && !reads_sparse) {
        const char *reason =
            arena_format(context->arena,
                         "%s needs every cell. Keep fewer columns, or use linear, logistic, nb or "
                         "svm:kernel=linear, which read sparse rows unless a value is missing, or "
                         "a column varies by under 0.01%% of its size",
                         learner->text);
        TRY(allocated(reason));
        TRY(dataset_fill_in(context, reason, dataset));
    }
    if ((descriptor->traits & NEEDS_SORTED_FEATURES) != 0 && dataset->sorted == NULL) {
        TRY(dataset_sort_features(context, dataset));
    }
    *prepared = NULL;
    __typeof__(descriptor->prepare) prepare =
        reads_sparse ? descriptor->prepare_sparse : descriptor->prepare;
    return prepare == NULL ? ASSAY_OK : prepare(context, dataset, learner->settings, prepared);
}
