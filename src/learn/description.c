/* Testing a row against a model's conditions. */
#include "learn/description.h"

bool condition_holds(const Condition *condition, const Dataset *dataset, int32_t row) {
    if (condition->relation == RELATION_ALWAYS) {
        return true;
    }
    const Column *feature = &dataset->features[condition->feature];
    if (column_is_missing(feature, (size_t)row)) {
        return condition->takes_missing || condition->relation == RELATION_MISSING;
    }
    switch (condition->relation) {
    case RELATION_EQUALS:
        return feature->codes[row] == condition->level;
    case RELATION_DIFFERS:
        return feature->codes[row] != condition->level;
    case RELATION_AMONG:
        return condition->levels[feature->codes[row]];
    case RELATION_AT_MOST:
        return feature->numbers[row] <= condition->threshold;
    case RELATION_ABOVE:
        return feature->numbers[row] > condition->threshold;
    case RELATION_AT_LEAST:
        return feature->numbers[row] >= condition->threshold;
    case RELATION_BELOW:
        return feature->numbers[row] < condition->threshold;
    default:
        return false;
    }
}
