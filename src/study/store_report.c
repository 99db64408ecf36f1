/* The words on a store and a shard. */
#include "study/store_report.h"

void report_reuse(const TrialCache *cache, Report *report) {
    const size_t trained = atomic_load(&cache->trained_count);
    report_paragraph(report, "Trained %s trial%s, and reused %s from the store %s.",
                     number_count(trained).text, plural(trained),
                     number_count(atomic_load(&cache->reused_count)).text, cache->store.path);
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
    report_paragraph(report, "For the results, join every shard's store with `assay merge`, then "
                             "give this command the joined store and no --shard.");

    Value *facts = put_object(report_root(report), "shard");
    put_count(facts, "number", shard.number);
    put_count(facts, "count", shard.count);
    put_text(facts, "store", cache->store.path);
    put_count(facts, "trials", share);
    put_count(facts, "trained", trained);
    put_count(facts, "reused", reused);
    put_count(facts, "study_trials", cache->trial_count);
}
