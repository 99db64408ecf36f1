/* Summing the weight of each class among a node's cases. */
#include "learn/c45/fit.h"

Status tally_open(Arena *arena, size_t class_count, Tally *tally) {
    *tally = (Tally){0};
    NEW_UNSET(arena, tally->classes, class_count);
    NEW_UNSET(arena, tally->places, class_count);
    for (size_t i = 0; i < class_count; i++) {
        tally->places[i] = -1;
    }
    return ASSAY_OK;
}

static inline void add_weight(Tally *tally, int32_t class_index, double weight) {
    const int32_t place = tally->places[class_index];
    if (place >= 0) {
        tally->classes[place].weight += weight;
    } else {
        tally->places[class_index] = (int32_t)tally->class_count;
        tally->classes[tally->class_count++] = (ClassWeight){class_index, weight};
    }
}

void tally_cases(Tally *tally, Cases cases) {
    for (size_t i = 0; i < tally->class_count; i++) {
        tally->places[tally->classes[i].class_index] = -1;
    }
    tally->class_count = 0;
    for (size_t i = 0; i < cases.count; i++) {
        add_weight(tally, cases.items[i].class_index, cases.items[i].weight);
    }
}

void tally_add(Tally *tally, const ClassWeight *classes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        add_weight(tally, classes[i].class_index, classes[i].weight);
    }
}

TallySummary tally_summary(const Tally *tally) {
    double total = 0;
    double greatest = 0;
    for (size_t i = 0; i < tally->class_count; i++) {
        const double weight = tally->classes[i].weight;
        total += weight;
        greatest = weight > greatest ? weight : greatest;
    }
    return (TallySummary){.weight = total, .errors = total - greatest};
}
