/* Inspect's logs: one JSON object, or an .eval archive with the same parts as its entries. */
#include "base/number.h"
#include "formats/logs/log.h"
#include "io/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <math.h>
#include <string.h>

enum { FINGERPRINT_BYTES = 200, ZIP_NAME_OFFSET = 30, MAX_PLANNED_ANSWERS = 10000000 };

enum { ID, EPOCH, SCORES, METADATA, INPUT };
static const char *const sample_keys[] = {"id", "epoch", "scores", "metadata", "input"};

enum { STATUS, EVAL, RESULTS };
static const char *const header_keys[] = {"status", "eval", "results"};

/* Summaries shorten long inputs and reflow them, so only the first letters count. */
static Status fingerprint(Arena *arena, Field input, Answer *answer) {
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
static Status add_score(const LogFile *file, Log *log, Answer *answer, Field key, Field score) {
    static const char *const value_key[] = {"value"};
    Arena *arena = file->context->arena;
    const char *scorer = json_text(arena, key);
    TRY(allocated(scorer));
    Field value = score;
    if (json_starts(score, '{') && !json_pick(score, value_key, 1, &value)) {
        return log_refuse_broken(file, score.text);
    }
    if (!json_starts(value, '{')) {
        return json_is_missing(value) ? ASSAY_OK : log_mark_json(file, log, answer, scorer, value);
    }
    JsonWalk parts = json_walk(value);
    while (json_step(&parts)) {
        const char *part = json_text(arena, parts.key);
        TRY(allocated(part));
        TRY(log_mark_json(file, log, answer, arena_format(arena, "%s.%s", scorer, part),
                          parts.value));
    }
    return parts.is_broken ? log_refuse_broken(file, parts.at) : ASSAY_OK;
}

/* An archive is only appended to, so there a later sample replaces an earlier one. */
static Status add_sample(const LogFile *file, Log *log, Field sample) {
    Context *context = file->context;
    Field found[COUNT_OF(sample_keys)];
    if (!json_pick(sample, sample_keys, COUNT_OF(sample_keys), found)) {
        return log_refuse_broken(file, sample.text);
    }
    if (json_is_missing(found[ID])) {
        return BAD_INPUT(context, "%s, line %zu: the sample has no id; mend or remove it",
                         file->source->path, source_line(file->source, sample.text));
    }
    const char *item = json_text(context->arena, found[ID]);
    const char *epoch =
        json_is_missing(found[EPOCH]) ? "1" : json_text(context->arena, found[EPOCH]);
    TRY(allocated(item));
    TRY(allocated(epoch));
    Answer *answer = NULL;
    bool is_new = false;
    TRY(file->format == &inspect_archive_format
            ? log_answer(context, log, item, epoch, &answer, &is_new)
            : log_new_answer(file, log, sample, item, epoch, &answer));
    TRY(fingerprint(context->arena, found[INPUT], answer));
    TRY(log_cluster(file, sample, found[METADATA], answer));
    JsonWalk scores = json_walk(found[SCORES]);
    while (json_step(&scores)) {
        TRY(add_score(file, log, answer, scores.key, scores.value));
    }
    return scores.is_broken ? log_refuse_broken(file, scores.at) : ASSAY_OK;
}

static Status add_samples(LogFile *file, Log *log, JsonWalk *samples) {
    while (json_step(samples)) {
        TRY(add_sample(file, log, samples->value));
        TRY(log_advance(file, samples->at));
    }
    return samples->is_broken ? log_refuse_broken(file, samples->at) : ASSAY_OK;
}

static Status note_run(Context *context, const Log *log, const Field *header) {
    const char *status = json_text(context->arena, header[STATUS]);
    const char *reducer =
        json_text(context->arena, json_first(json_get(header[EVAL], "config.epochs_reducer")));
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
static double count_of(Field value) {
    double number = 0;
    return value.length > 0 && number_parse(value.text, value.length, &number) && number >= 1
               ? floor(number)
               : 0;
}

/* Older logs list no ids, and state the size of the data set however little of it was asked for. */
static double planned_samples(Field eval) {
    const size_t ids = json_count(json_get(eval, "dataset.sample_ids"));
    const Field limit = json_get(eval, "config.limit");
    if (ids > 0 || json_starts(limit, '[') ||
        !json_is_missing(json_get(eval, "config.sample_id"))) {
        return (double)ids;
    }
    const double samples = count_of(json_get(eval, "dataset.samples"));
    return count_of(limit) > 0 ? fmin(count_of(limit), samples) : samples;
}

static Status read_plan(Context *context, Log *log, Field eval) {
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

static Status apply_header(Context *context, Log *log, const Field *header) {
    Arena *arena = context->arena;
    const Field model = json_get(header[EVAL], "model");
    const Field task = json_get(header[EVAL], "task");
    const Field date = json_get(header[EVAL], "created");
    const Field score = json_first(json_get(header[RESULTS], "scores"));
    TRY(allocated(log->model = json_is_missing(model) ? path_stem(arena, log->path)
                                                      : json_text(arena, model)));
    TRY(json_is_missing(task) ? ASSAY_OK : allocated(log->task = json_text(arena, task)));
    TRY(json_is_missing(date) ? ASSAY_OK : allocated(log->date = json_text(arena, date)));
    TRY(allocated(log->preferred = json_text(arena, json_get(score, "scorer"))));
    TRY(read_plan(context, log, header[EVAL]));
    return note_run(context, log, header);
}

static bool recognises_json(const Source *source) {
    JsonWalk members = json_walk(source_text(source));
    bool has_status = false;
    while (members.closer == '}' && json_arrive(&members)) {
        if (json_is(members.key, "eval") && json_starts(members.value, '{')) {
            return has_status || (json_get(members.value, "task").length > 0 &&
                                  json_get(members.value, "model").length > 0);
        }
        has_status |= json_is(members.key, "status");
        json_pass(&members);
    }
    return false;
}

static Status read_json(LogFile *file) {
    Log *log = NULL;
    TRY(log_start(file, &log));
    Field header[COUNT_OF(header_keys)] = {0};
    JsonWalk members = json_walk(source_text(file->source));
    while (json_arrive(&members)) {
        if (json_is(members.key, "samples") && json_starts(members.value, '[')) {
            JsonWalk samples = json_walk(members.value);
            TRY(add_samples(file, log, &samples));
            members.at = samples.at;
        } else if (json_pass(&members)) {
            for (size_t i = 0; i < COUNT_OF(header_keys); i++) {
                header[i] = json_is(members.key, header_keys[i]) ? members.value : header[i];
            }
        }
    }
    TRY(log_check_end(file, &members));
    return apply_header(file->context, log, header);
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

static Status read_sample(Archive *archive, struct archive *zip, const char *name) {
    if (!text_starts_folded(name, "samples/") || !path_has_extension(name, ".json")) {
        return ASSAY_OK;
    }
    Source entry = {0};
    LogFile file = *archive->file;
    file.source = &entry;
    Status status = open_entry(archive, zip, name, &entry);
    if (status == ASSAY_OK) {
        status = add_sample(&file, archive->log, source_text(&entry));
    }
    source_close(file.context, &entry);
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
    TRY(walk_archive(archive, keep_part));
    LogFile part = *archive->file;
    part.source = &archive->parts[archive->parts[HEADER].path != NULL ? HEADER : START];
    if (part.source->path == NULL) {
        return BAD_INPUT(part.context,
                         "%s: is a zip archive without header.json, so no Inspect log; unzip it",
                         archive->log->path);
    }
    Field header[COUNT_OF(header_keys)];
    if (!json_pick(source_text(part.source), header_keys, COUNT_OF(header_keys), header)) {
        return log_refuse_broken(&part, part.source->bytes);
    }
    TRY(apply_header(part.context, archive->log, header));
    part.source = &archive->parts[SUMMARIES];
    JsonWalk summaries = json_walk(source_text(part.source));
    TRY(add_samples(&part, archive->log, &summaries));
    /* The summaries of an unfinished run can lag behind its samples. */
    return !json_is(header[STATUS], "success") || needs_samples(archive->log, &part.logs->options)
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

static bool recognises_archive(const Source *source) {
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
