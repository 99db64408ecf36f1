/* The code of every note. Programs match on them, and docs/notes.md explains each. */
#ifndef ASSAY_BASE_NOTE_CODES_H
#define ASSAY_BASE_NOTE_CODES_H

#define NOTE_CODES(CODE)                                              \
    CODE(NOTE_ALREADY_ANSWERED, "already-answered")                   \
    CODE(NOTE_ASSUMED_FOLDS, "assumed-folds")                         \
    CODE(NOTE_ASSUMED_ITEMS, "assumed-items")                         \
    CODE(NOTE_CLASS_FIRST, "class-first")                             \
    CODE(NOTE_CLIPPED, "clipped")                                     \
    CODE(NOTE_CODE, "code")                                           \
    CODE(NOTE_COLLINEAR, "collinear")                                 \
    CODE(NOTE_CONFIDENCE, "confidence")                               \
    CODE(NOTE_COUNTED_AS_FAILED, "counted-as-failed")                 \
    CODE(NOTE_CROSSING_QUANTILES, "crossing-quantiles")               \
    CODE(NOTE_DIFFERENT_FOLDS, "different-folds")                     \
    CODE(NOTE_DIFFERENT_INPUTS, "different-inputs")                   \
    CODE(NOTE_DROPPED_ROWS, "dropped-rows")                           \
    CODE(NOTE_DUPLICATES, "duplicates")                               \
    CODE(NOTE_EARLIER_ROUNDS, "earlier-rounds")                       \
    CODE(NOTE_FAILED, "failed")                                       \
    CODE(NOTE_FAILED_FITS, "failed-fits")                             \
    CODE(NOTE_FAILED_RUNS, "failed-runs")                             \
    CODE(NOTE_FEW_NEIGHBOURS, "few-neighbours")                       \
    CODE(NOTE_FORWARD_SELECTION, "forward-selection")                 \
    CODE(NOTE_GROUP_LEAK, "group-leak")                               \
    CODE(NOTE_IDENTIFIER, "identifier")                               \
    CODE(NOTE_INCOMPLETE, "incomplete")                               \
    CODE(NOTE_INNER_PLAN, "inner-plan")                               \
    CODE(NOTE_JOINED_LABELS, "joined-labels")                         \
    CODE(NOTE_LUCK, "luck")                                           \
    CODE(NOTE_MISCALIBRATED, "miscalibrated")                         \
    CODE(NOTE_MIXED_COLUMN, "mixed-column")                           \
    CODE(NOTE_MIXED_UNITS, "mixed-units")                             \
    CODE(NOTE_NEAR_BASELINE, "near-baseline")                         \
    CODE(NOTE_NO_BETTER_THAN_BASELINE, "no-better-than-baseline")     \
    CODE(NOTE_NOT_CONVERGED, "not-converged")                         \
    CODE(NOTE_NOT_POOLED, "not-pooled")                               \
    CODE(NOTE_OPTIMISTIC, "optimistic")                               \
    CODE(NOTE_OTHER_SCORING, "other-scoring")                         \
    CODE(NOTE_OUT_OF_BAG, "out-of-bag")                               \
    CODE(NOTE_OVERLAPPING_GROUPS, "overlapping-groups")               \
    CODE(NOTE_OVERLAPPING_TRAINING_SETS, "overlapping-training-sets") \
    CODE(NOTE_PASSED_OVER, "passed-over")                             \
    CODE(NOTE_QUERY_GROUPS, "query-groups")                           \
    CODE(NOTE_RARE_CLASS, "rare-class")                               \
    CODE(NOTE_REPEATED_IDS, "repeated-ids")                           \
    CODE(NOTE_REVERSED_SCORES, "reversed-scores")                     \
    CODE(NOTE_ROUNDED_WEIGHTS, "rounded-weights")                     \
    CODE(NOTE_SCORE_DISAGREES, "score-disagrees")                     \
    CODE(NOTE_SEPARATION, "separation")                               \
    CODE(NOTE_SQUARED_ERRORS, "squared-errors")                       \
    CODE(NOTE_STATED_TOTAL, "stated-total")                           \
    CODE(NOTE_SUMMARY, "summary")                                     \
    CODE(NOTE_TARGET_LEAK, "target-leak")                             \
    CODE(NOTE_TIED_AT_CUT, "tied-at-cut")                             \
    CODE(NOTE_TIME_LEAK, "time-leak")                                 \
    CODE(NOTE_TOO_MANY_PAIRS, "too-many-pairs")                       \
    CODE(NOTE_UNDEFINED_METRIC, "undefined-metric")                   \
    CODE(NOTE_UNEVEN_REPEATS, "uneven-repeats")                       \
    CODE(NOTE_UNKNOWN_NOISE, "unknown-noise")                         \
    CODE(NOTE_UNLISTED, "unlisted")                                   \
    CODE(NOTE_UNLISTED_VALUES, "unlisted-values")                     \
    CODE(NOTE_UNMATCHED, "unmatched")                                 \
    CODE(NOTE_UNREACHABLE, "unreachable")                             \
    CODE(NOTE_UNREAD_DATES, "unread-dates")                           \
    CODE(NOTE_UNSCORED, "unscored")                                   \
    CODE(NOTE_UNSEEN_CLASS, "unseen-class")                           \
    CODE(NOTE_UNTUNED, "untuned")                                     \
    CODE(NOTE_UNUSED_COLUMN, "unused-column")                         \
    CODE(NOTE_UNUSED_NAMES, "unused-names")                           \
    CODE(NOTE_UNUSED_RESAMPLES, "unused-resamples")                   \
    CODE(NOTE_UNUSED_WEIGHTS, "unused-weights")                       \
    CODE(NOTE_WEAK_INTERVAL, "weak-interval")                         \
    CODE(NOTE_ZERO_VARIANCE, "zero-variance")

#define NOTE_ENUMERATOR(enumerator, name) enumerator,
typedef enum NoteCode { NO_NOTE, NOTE_CODES(NOTE_ENUMERATOR) } NoteCode;

#endif
