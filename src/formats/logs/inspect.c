/* Inspect's logs: one JSON object, or an .eval archive with the same parts as its entries. */
#include "base/number.h"
#include "formats/logs/log.h"
#include "io/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <math.h>
#include <string.h>

enum { FINGERPRINT_BYTES = 200, ZIP_NAME_OFFSET = 30, MAX_PLANNED_ANSWERS = 10000000 };

/* Summaries shorten long inputs and reflow them, so only the first letters count. */
static Status fingerprint(Arena *arena, const Json *input, Answer *answer) {
    if (!json_starts(input, '"')) {
        return ASSAY_OK;
    }
    const ArenaMark mark = arena_mark(arena);
    const char *text = json_text(arena, input);
    TRY(allocated(text));
    char letters[FINGERPRINT_BYTES] = {0};
    for (size_t length = 0; *text != '\0' && length < sizeof letters; text++) {
        letters[length] = *text;
        length += (unsigned char)*text > ' ';
    }
    answer->fingerprint = hash_bytes(letters, strnlen(letters, sizeof letters), 0);
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

/* Each key of a score that is a dictionary is a measure, SCORER.KEY. */
static Status add_score(const LogFile *file, Log *log, Answer *answer, const Json *score) {
    Arena *arena = file->context->arena;
    const char *scorer = json_key_text(arena, score);
    TRY(allocated(scorer));
    const Json *value = json_starts(score, '{') ? json_get(score, "value") : score;
    if (!json_starts(value, '{')) {
        return json_is_missing(value) ? ASSAY_OK : log_mark_json(file, log, answer, scorer, value);
    }
    for (const Json *part = json_first(value); part != NULL; part = part->next) {
        const Field key = json_key(part);
        TRY(log_mark_json(file, log, answer,
                          arena_format(arena, "%s.%.*s", scorer, (int)key.length, key.text), part));
    }
    return ASSAY_OK;
}

/* An archive is only appended to, so there a later sample replaces an earlier one. */
static Status add_sample(const LogFile *file, Log *log, const Json *sample) {
    Context *context = file->context;
    const Json *id = json_get(sample, "id");
    const Json *number = json_get(sample, "epoch");
    if (json_is_missing(id)) {
        return BAD_INPUT(context, "%s, line %zu: the sample has no id; mend or remove it",
                         file->source->path, json_line(sample));
    }
    const char *item = json_text(context->arena, id);
    const char *epoch = json_is_missing(number) ? "1" : json_text(context->arena, number);
    TRY(allocated(item));
    TRY(allocated(epoch));
    Answer *answer = NULL;
    bool is_new = false;
    TRY(file->format == &inspect_archive_format
            ? log_answer(context, log, item, epoch, &answer, &is_new)
            : log_new_answer(file, log, sample, item, epoch, &answer));
    TRY(fingerprint(context->arena, json_get(sample, "input"), answer));
    TRY(log_cluster(file, sample, json_get(sample, "metadata"), answer));
    for (const Json *score = json_first(json_get(sample, "scores")); score != NULL;
         score = score->next) {
        TRY(add_score(file, log, answer, score));
    }
    return progress_poll(context);
}

static Status note_run(Context *context, const Log *log, const Json *header) {
    const char *status = json_text(context->arena, json_get(header, "status"));
    const char *reducer =
        json_text(context->arena, json_first(json_get(header, "eval.config.epochs_reducer")));
    TRY(allocated(status));
    TRY(allocated(reducer));
    if (!text_equal(status, "success")) {
        add_note(context, NOTE_INCOMPLETE,
                 "%s is of a run that did not finish (its status is '%s'). The samples that it "
                 "reached may be the easier ones; finish it with inspect eval-retry.",
                 log->path, *status != '\0' ? status : "started");
    }
    if (*reducer != '\0' && !text_equal(reducer, "mean")) {
        add_note(context, NOTE_EPOCH_REDUCER,
                 "%s combines epochs by '%s'. Here they are averaged, so the score can differ "
                 "from the one that Inspect shows.",
                 log->path, reducer);
    }
    return ASSAY_OK;
}

/* 0 unless the value is a count. */
static double count_of(const Json *json) {
    const Field value = json_unquoted(json);
    double number = 0;
    return value.length > 0 && number_parse(value.text, value.length, &number) && number >= 1
               ? floor(number)
               : 0;
}

/* Older logs list no ids, and state the size of the data set however little of it was asked for. */
static double planned_samples(const Json *eval) {
    const size_t ids = json_count(json_get(eval, "dataset.sample_ids"));
    const Json *limit = json_get(eval, "config.limit");
    if (ids > 0 || json_starts(limit, '[') ||
        !json_is_missing(json_get(eval, "config.sample_id"))) {
        return (double)ids;
    }
    const double samples = count_of(json_get(eval, "dataset.samples"));
    return count_of(limit) > 0 ? fmin(count_of(limit), samples) : samples;
}

static Status read_plan(Context *context, Log *log, const Json *eval) {
    const double samples = planned_samples(eval);
    const double epochs = fmax(count_of(json_get(eval, "config.epochs")), 1);
    if (fmax(samples, 1) * epochs > MAX_PLANNED_ANSWERS) {
        return BAD_INPUT(context,
                         "%s: its header plans more answers than the limit of %s; check its "
                         "samples and epochs",
                         log->path, number_count(MAX_PLANNED_ANSWERS).text);
    }
    log->planned_items = (size_t)samples;
    log->planned_repeats = (size_t)epochs;
    return ASSAY_OK;
}

static Status apply_header(Context *context, Log *log, const Json *header) {
    Arena *arena = context->arena;
    const Json *model = json_get(header, "eval.model");
    const Json *task = json_get(header, "eval.task");
    const Json *date = json_get(header, "eval.created");
    const Json *score = json_first(json_get(header, "results.scores"));
    TRY(allocated(log->model = json_is_missing(model) ? path_stem(arena, log->path)
                                                      : json_text(arena, model)));
    TRY(json_is_missing(task) ? ASSAY_OK : allocated(log->task = json_text(arena, task)));
    TRY(json_is_missing(date) ? ASSAY_OK : allocated(log->date = json_text(arena, date)));
    TRY(allocated(log->preferred = json_text(arena, json_get(score, "scorer"))));
    TRY(read_plan(context, log, json_get(header, "eval")));
    return note_run(context, log, header);
}

static bool recognises_json(const LogFile *file) {
    const Json *eval = json_get(file->first, "eval");
    return json_starts(eval, '{') &&
           (json_get(file->first, "status") != NULL ||
            (json_get(eval, "task") != NULL && json_get(eval, "model") != NULL));
}

static Status read_json(LogFile *file) {
    Log *log = NULL;
    TRY(log_start(file, &log));
    for (const Json *sample = json_first(json_get(file->first, "samples")); sample != NULL;
         sample = sample->next) {
        TRY(add_sample(file, log, sample));
    }
    TRY(log_check_end(file));
    return apply_header(file->context, log, file->first);
}

const LogFormat inspect_json_format = {
    .name = "Inspect", .recognises = recognises_json, .read = read_json};

/* The last entry of each of these names is kept. A run that was killed has only the first. */
enum { START, HEADER, SUMMARIES, PART_COUNT };
static const char *const part_names[] = {"_journal/start.json", "header.json", "summaries.json"};

typedef struct Archive {
    const LogFile *file;
    Log *log;
    Source parts[PART_COUNT];
    Unpacked unpacked;
} Archive;

typedef Status (*Visit)(Archive *archive, struct archive *zip, const char *name);

static Status open_entry(Archive *archive, struct archive *zip, const char *name, Source *entry) {
    Context *context = archive->file->context;
    source_close(context, entry);
    entry->path = archive->log->path;
    TRY(unpack_entry(context, zip, "zip", &archive->unpacked, entry));
    return allocated(entry->path = arena_format(context->arena, "%s, %s", entry->path, name));
}

static Status keep_part(Archive *archive, struct archive *zip, const char *name) {
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (text_equal(name, part_names[part])) {
            return open_entry(archive, zip, name, &archive->parts[part]);
        }
    }
    return ASSAY_OK;
}

/* One sample, or a list of them. */
static Status add_samples(const Archive *archive, const Source *entry) {
    LogFile file = *archive->file;
    file.source = entry;
    JsonReader reader;
    json_open(file.context, entry, 0, &reader);
    Status status = ASSAY_OK;
    for (const Json *sample = NULL;
         status == ASSAY_OK && (sample = json_next_record(&reader, 1)) != NULL;) {
        status = add_sample(&file, archive->log, sample);
    }
    return json_close(&reader, status);
}

static Status read_sample(Archive *archive, struct archive *zip, const char *name) {
    if (!text_starts_folded(name, "samples/") || !path_has_extension(name, ".json")) {
        return ASSAY_OK;
    }
    Source entry = {0};
    Status status = open_entry(archive, zip, name, &entry);
    if (status == ASSAY_OK) {
        status = add_samples(archive, &entry);
    }
    source_close(archive->file->context, &entry);
    return status;
}

static Status visit_entries(Archive *archive, struct archive *zip, Visit visit) {
    const Source *source = archive->file->source;
    struct archive_entry *entry = NULL;
    archive_read_support_format_zip_seekable(zip);
    int outcome = archive_read_open_memory(zip, source->bytes, source->length);
    while (outcome >= ARCHIVE_WARN) {
        outcome = archive_read_next_header(zip, &entry);
        if (outcome == ARCHIVE_EOF) {
            return ASSAY_OK;
        }
        if (outcome >= ARCHIVE_WARN) {
            /* The locale may be unable to spell a name, and only samples have unusual ones. */
            const char *name = archive_entry_pathname(entry);
            TRY(visit(archive, zip, name != NULL ? name : "samples/?.json"));
            TRY(progress_poll(archive->file->context));
        }
    }
    return BAD_INPUT(archive->file->context,
                     "%s: is a damaged or truncated Inspect log; copy it again, or wait for the "
                     "run to end",
                     source->path);
}

static Status walk_archive(Archive *archive, Visit visit) {
    struct archive *zip = unpack_reader_new();
    TRY(allocated(zip));
    const Status status = visit_entries(archive, zip, visit);
    archive_read_free(zip);
    return status;
}

/* Old summaries lack scores, and all leave out large metadata. */
static bool needs_samples(const Log *log, const LogOptions *options) {
    for (size_t i = 0; i < log->keys.count; i++) {
        if (log->answers[i].mark_count == 0 ||
            (options->cluster != NULL && log->answers[i].cluster == NULL)) {
            return true;
        }
    }
    return log->keys.count == 0;
}

static Status read_parts(Archive *archive) {
    Context *context = archive->file->context;
    TRY(walk_archive(archive, keep_part));
    const Source *part = &archive->parts[archive->parts[HEADER].path != NULL ? HEADER : START];
    if (part->path == NULL) {
        return BAD_INPUT(context,
                         "%s: is a zip archive without header.json, so no Inspect log; unzip it",
                         archive->log->path);
    }
    JsonReader reader;
    json_open(context, part, 0, &reader);
    const Json *header = json_next(&reader, 2);
    const bool is_finished = json_is(json_get(header, "status"), "success");
    TRY(json_close(&reader, apply_header(context, archive->log, header)));
    const Source *summaries = &archive->parts[SUMMARIES];
    TRY(summaries->length > 0 ? add_samples(archive, summaries) : ASSAY_OK);
    /* The summaries of an unfinished run can lag behind its samples. */
    return !is_finished || needs_samples(archive->log, &archive->file->logs->options)
               ? walk_archive(archive, read_sample)
               : ASSAY_OK;
}

static Status read_archive(LogFile *file) {
    Archive archive = {.file = file};
    TRY(log_start(file, &archive.log));
    const Status status = read_parts(&archive);
    for (size_t part = 0; part < PART_COUNT; part++) {
        source_close(file->context, &archive.parts[part]);
    }
    return status;
}

static bool recognises_archive(const LogFile *file) {
    const Source *source = file->source;
    static const Signature zip = {"PK", 2, "zip"};
    static const Signature first_names[] = {{"_journal/", 9, ""},
                                            {"samples/", 8, ""},
                                            {"header.json", 11, ""},
                                            {"summaries.json", 14, ""}};
    if (source_signature(source, &zip, 1) == NULL) {
        return false;
    }
    const size_t skipped = source->length < ZIP_NAME_OFFSET ? source->length : ZIP_NAME_OFFSET;
    const Source name = {.bytes = source->bytes + skipped, .length = source->length - skipped};
    return path_has_extension(source->path, ".eval") ||
           source_signature(&name, first_names, COUNT_OF(first_names)) != NULL;
}

const LogFormat inspect_archive_format = {
    .name = "Inspect", .recognises = recognises_archive, .read = read_archive};
