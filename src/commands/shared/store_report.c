/* The words on a store and a shard. */
#include "commands/shared/store_report.h"

void report_reuse(const TrialCache *cache, Report *report) {
    if (cache == NULL) {
        return;
    }
    const size_t trained = atomic_load(&cache->trained_count);
    report_paragraph(report, "Trained %s trial%s, and reused %s from the store %s.",
                     number_count(trained).text, plural(trained),
                     number_count(atomic_load(&cache->reused_count)).text, cache->store.path);
    if (cache->rechecked.count > 0) {
        report_paragraph(report,
                         "As a check, it trained %s stored trial%s again, with the same results.",
                         number_count(cache->rechecked.count).text, plural(cache->rechecked.count));
    }
}

void report_shard(const TrialCache *cache, Report *report) {
    const Shard shard = cache->shard;
    const size_t share = (cache->trial_count + shard.count - shard.number) / shard.count;
    const size_t trained = atomic_load(&cache->trained_count);
    const size_t reused = atomic_load(&cache->reused_count);
    report_answer(report, "Shard %zu of %zu has finished %s of its %s trial%s, of %s in all.",
                  shard.number, shard.count, number_count(trained + reused).text,
                  number_count(share).text, plural(share), number_count(cache->trial_count).text);
    report_reuse(cache, report);
    report_paragraph(report, "For the results, join every shard's store with ⟦`assay merge`⟧, then "
                             "give this command the joined store and no ⟦--shard⟧.");

    Value *rows = report_loose_list(report);
    Value *places[] = {put_object(report_root(report), "shard"), put_object(rows, NULL)};
    View *view = report_table(report, "shard", rows, "%s", "");
    view_for(view, AUDIENCE_PROGRAMS);
    const char *const keys[] = {"number", "count", "trials", "trained", "reused", "study_trials"};
    const size_t counts[] = {shard.number, shard.count, share, trained, reused, cache->trial_count};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        put_count(places[0], keys[i], counts[i]);
        put_count(places[1], keys[i], counts[i]);
        view_column(view, keys[i], keys[i], STYLE_PLAIN);
    }
}
