/* A change to a zip archive's bytes only fails its checksum. So the scene's files are a workbook's
 * XML parts, which are zipped here with the relationships that lead to them. */
#include <archive.h>
#include <archive_entry.h>
#include <stdio.h>
#include <string.h>

#include "io/source.h"
#include "require.h"
#include "targets.h"

static const char book[] = "book.xlsx";
static const char root_relationships[] =
    "<R><R Id='w' Type='/officeDocument' Target='workbook.xml'/></R>";
static const char workbook_relationships[] =
    "<R><R Id='1' Type='/worksheet' Target='one.xml'/><R Id='2' Type='/worksheet' "
    "Target='/two.xml'/><R Id='t' Type='/sharedStrings' Target='strings.xml'/>"
    "<R Id='s' Type='/styles' Target='styles.xml'/></R>";

static void add_part(struct archive *zip, const char *name, const char *bytes, size_t length) {
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, (la_int64_t)length);
    if (archive_write_header(zip, entry) >= ARCHIVE_WARN && length > 0) {
        REQUIRE(archive_write_data(zip, bytes, length) == (la_ssize_t)length);
    }
    archive_entry_free(entry);
}

Status fuzz_xlsx(Context *context, const Scene *scene) {
    struct archive *zip = archive_write_new();
    REQUIRE(archive_write_set_format_zip(zip) == ARCHIVE_OK);
    REQUIRE(archive_write_open_filename(zip, book) == ARCHIVE_OK);
    add_part(zip, "_rels/.rels", root_relationships, strlen(root_relationships));
    add_part(zip, "_rels/workbook.xml.rels", workbook_relationships,
             strlen(workbook_relationships));
    Error ignored = {0};
    Context quiet = *context;
    quiet.error = &ignored;
    for (size_t i = 0; i < scene->files.count; i++) {
        Source part = {0};
        if (source_open_bytes(&quiet, scene->files.items[i], &part) == ASSAY_OK) {
            add_part(zip, scene->files.items[i], part.bytes, part.length);
        }
        source_close(context, &part);
    }
    REQUIRE(archive_write_free(zip) == ARCHIVE_OK);
    Scene zipped = *scene;
    zipped.inputs[0].path = book;
    const Status status = fuzz_dataset(context, &zipped);
    remove(book);
    return status;
}
