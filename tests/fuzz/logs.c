/* The target for logs, which may first pack the files as Inspect does. A fuzzer that mutated a
 * finished archive would only break its checksums. */
#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <unistd.h>

#include "io/source.h"
#include "require.h"
#include "targets.h"

static const char archive_name[] = "packed.eval";

/* A colon in the file's name stands for a slash. */
static void add_entry(Context *context, struct archive *zip, const char *file) {
    Source source = {0};
    char *name = arena_copy(context->arena, file);
    struct archive_entry *entry = archive_entry_new();
    REQUIRE(name != NULL && entry != NULL);
    char *colon = strchr(name, ':');
    if (colon != NULL) {
        *colon = '/';
    }
    if (source_open_bytes(context, file, &source) == ASSAY_OK) {
        archive_entry_set_pathname(entry, name);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)source.length);
        if (archive_write_header(zip, entry) == ARCHIVE_OK) {
            archive_write_data(zip, source.bytes, source.length);
        }
    }
    source_close(context, &source);
    archive_entry_free(entry);
}

Status fuzz_logs(Context *context, const Scene *scene) {
    if (scene_flag(scene, "zip") == NULL || access(archive_name, F_OK) == 0) {
        return fuzz_results(context, scene);
    }
    struct archive *zip = archive_write_new();
    REQUIRE(zip != NULL && archive_write_set_format_zip(zip) == ARCHIVE_OK);
    REQUIRE(archive_write_zip_set_compression_store(zip) == ARCHIVE_OK);
    REQUIRE(archive_write_open_filename(zip, archive_name) == ARCHIVE_OK);
    for (size_t i = 0; i < scene->files.count; i++) {
        add_entry(context, zip, scene->files.items[i]);
    }
    REQUIRE(archive_write_free(zip) == ARCHIVE_OK);
    *context->error = (Error){0};
    const Scene packed = {
        .flags = scene->flags, .inputs = {{.path = archive_name}}, .input_count = 1};
    const Status status = fuzz_results(context, &packed);
    REQUIRE(unlink(archive_name) == 0);
    return status;
}
