/* What pandas keeps in Arrow's metadata: the frequency of periods, and which columns are its index.
 */
#include "formats/arrow/fields.h"

#include "formats/json.h"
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

static Source source_of(struct ArrowStringView text) {
    return (Source){.path = "pandas' metadata",
                    .bytes = text.data != NULL ? text.data : "",
                    .length = (size_t)text.size_bytes};
}

/* Metadata that is not JSON says nothing. */
static Status close_metadata(JsonReader *reader, Status status) {
    status = json_close(reader, status);
    return status == ASSAY_BAD_INPUT ? ASSAY_OK : status;
}

Status pandas_period(Context *context, struct ArrowStringView metadata, Period *period,
                     bool *is_known) {
    const Source source = source_of(metadata);
    JsonReader reader;
    json_open(context, &source, 0, &reader);
    const Field text = json_content(json_get(json_next(&reader, 1), "freq"));
    char code[16] = "";
    memcpy(code, text.text, text.length < sizeof code ? text.length : 0);
    *is_known = parse_frequency(code, period);
    return close_metadata(&reader, ASSAY_OK);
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

Status pandas_index_names(Context *context, const struct ArrowSchema *schema, Dictionary *names) {
    struct ArrowStringView metadata = {0};
    if (ArrowMetadataGetValue(schema->metadata, ArrowCharView("pandas"), &metadata) !=
        NANOARROW_OK) {
        return ASSAY_OK;
    }
    const Source source = source_of(metadata);
    JsonReader reader;
    json_open(context, &source, 0, &reader);
    Status status = ASSAY_OK;
    for (const Json *index = json_first(json_get(json_next(&reader, 1), "index_columns"));
         index != NULL && status == ASSAY_OK; index = index->next) {
        const Field name = json_content(index);
        status = dictionary_add(names, name.text, name.length, &(int32_t){0});
    }
    return close_metadata(&reader, status);
}
