/* What pandas keeps in Arrow's metadata: the frequency of periods, and which columns are its index.
 */
#include "formats/arrow/fields.h"

#include "formats/logs/json_walk.h"
#include <math.h>
#include <string.h>
#include <time.h>

enum { MONTHS_PER_YEAR = 12, MAX_YEARS = 100000, SECONDS_PER_WEEK = 7 * SECONDS_PER_DAY };

static const struct {
    const char *code;
    Period period;
} frequencies[] = {{"Y", {0, MONTHS_PER_YEAR, true}},
                   {"A", {0, MONTHS_PER_YEAR, true}},
                   {"Q", {0, 3, true}},
                   {"M", {0, 1, true}},
                   /* Week 0 ends on Sunday 28 December 1969. */
                   {"W", {-10 * SECONDS_PER_DAY, SECONDS_PER_WEEK, false}},
                   {"D", {0, SECONDS_PER_DAY, false}},
                   {"h", {0, 3600, false}},
                   {"min", {0, 60, false}},
                   {"T", {0, 60, false}},
                   {"s", {0, 1, false}},
                   {"ms", {0, 1e-3, false}},
                   {"us", {0, 1e-6, false}},
                   {"ns", {0, 1e-9, false}}};

/* The place of a three-letter name among `names`, or -1. */
static int place_among(const char *names, const char *name) {
    const char *found = strlen(name) == 3 ? strstr(names, name) : NULL;
    return found == NULL ? -1 : (int)(found - names) / 4;
}

/* Such as "M", "15min" or "Q-NOV", where NOV is the month in which the year ends. A multiple does
 * not change what the ordinal counts. */
static bool parse_frequency(char *code, Period *period) {
    char *dash = strchr(code, '-');
    const char *anchor = dash != NULL ? dash + 1 : NULL;
    if (dash != NULL) {
        *dash = '\0';
    }
    code += strspn(code, "0123456789");
    for (size_t i = 0; i < COUNT_OF(frequencies); i++) {
        if (!text_equal_folded(code, frequencies[i].code)) {
            continue;
        }
        *period = frequencies[i].period;
        if (anchor == NULL) {
            return true;
        }
        const int place =
            place_among(period->is_in_months ? "DEC NOV OCT SEP AUG JUL JUN MAY APR MAR FEB JAN"
                                             : "SUN MON TUE WED THU FRI SAT",
                        anchor);
        period->first += period->is_in_months ? -place : place * SECONDS_PER_DAY;
        return place >= 0;
    }
    return false;
}

static Field json_of(struct ArrowStringView text) {
    return (Field){.text = text.data != NULL ? text.data : "", .length = (size_t)text.size_bytes};
}

bool pandas_period(struct ArrowStringView metadata, Period *period) {
    const Field value = json_get(json_of(metadata), "freq");
    char code[16] = "";
    if (!json_starts(value, '"') || value.length >= sizeof code) {
        return false;
    }
    memcpy(code, json_unquoted(value).text, json_unquoted(value).length);
    return parse_frequency(code, period);
}

double period_start(Period period, int64_t ordinal) {
    const double start = period.first + (double)ordinal * period.length;
    if (!period.is_in_months) {
        return start;
    }
    if (fabs(start) > MAX_YEARS * MONTHS_PER_YEAR) {
        return INFINITY;
    }
    struct tm month = {.tm_year = 70, .tm_mon = (int)start, .tm_mday = 1};
    return (double)timegm(&month);
}

bool pandas_is_unnamed_index(const char *name) {
    return text_starts_folded(name, "__index_level_");
}

Status pandas_index_names(Arena *arena, const struct ArrowSchema *schema, Dictionary *names) {
    struct ArrowStringView metadata = {0};
    if (ArrowMetadataGetValue(schema->metadata, ArrowCharView("pandas"), &metadata) !=
        NANOARROW_OK) {
        return ASSAY_OK;
    }
    JsonWalk walk = json_walk(json_get(json_of(metadata), "index_columns"));
    while (json_step(&walk)) {
        const char *name = json_text(arena, walk.value);
        int32_t code = 0;
        TRY(allocated(name));
        TRY(dictionary_add(names, name, strlen(name), &code));
    }
    return ASSAY_OK;
}
