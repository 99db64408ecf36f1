/* What a column's values show, as evidence of its role. */
#ifndef ASSAY_ROLES_FACTS_H
#define ASSAY_ROLES_FACTS_H

#include "base/text.h"
#include "roles/problem.h"

/* Of a longer column, this many evenly spaced rows are judged. */
enum { MAX_JUDGED_ROWS = 4096 };

typedef struct ColumnFacts {
    size_t known;    /* cells judged that are not missing; with none, nothing else is known */
    size_t distinct; /* among those */
    TextList labels; /* the distinct ones as text, but no more than the first few hundred */
    bool are_numbers;
    bool are_whole; /* this and the range are of numbers only */
    double least;
    double greatest;
} ColumnFacts;

/* With a `row_count` of 0, the column is a header's, and its first cells are judged if the reader
 * gave them (formats/read.h). */
MUST_USE Status column_facts(Arena *arena, const Column *column, size_t row_count,
                             ColumnFacts *facts);

static inline bool facts_are_unique(const ColumnFacts *facts) {
    return facts->distinct == facts->known;
}

static inline bool facts_have_fractions(const ColumnFacts *facts) {
    return facts->are_numbers && !facts->are_whole;
}

/* Words, or a few whole numbers. */
static inline bool facts_may_be_classes(const ColumnFacts *facts) {
    return !facts->are_numbers || (facts->are_whole && facts->distinct <= MAX_CLASS_NUMBERS);
}

/* Words that seldom recur: names, questions or answers. */
static inline bool facts_are_free_text(const ColumnFacts *facts) {
    return !facts->are_numbers && 2 * facts->distinct > facts->known;
}

static inline bool facts_words_recur(const ColumnFacts *facts) {
    return facts->known > 0 && !facts->are_numbers && !facts_are_free_text(facts);
}

/* From 0 to 1. */
static inline bool facts_are_shares(const ColumnFacts *facts) {
    return facts->are_numbers && facts->least >= 0 && facts->greatest <= 1;
}

/* How many of the labels of `some` are among those of `all`, whatever their spelling. */
size_t facts_shared_labels(const ColumnFacts *some, const ColumnFacts *all);

#endif
