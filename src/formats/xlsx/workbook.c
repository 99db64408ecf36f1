/* Follows a package's relationships to its workbook, and from there to sheets, strings and styles.
 */
#include "formats/xlsx/workbook.h"

#include "base/dictionary.h"
#include "io/path.h"
#include <string.h>

/* The parts that one part refers to. */
typedef struct Relationships {
    Arena *arena;
    const char *owner;
    const char *workbook;
    const char *strings;
    const char *styles;
    Dictionary sheet_ids;
    TextList sheets; /* by the id's code */
} Relationships;

static bool ends_with(Field field, const char *ending) {
    const size_t length = strlen(ending);
    return field.length >= length &&
           memcmp(field.text + field.length - length, ending, length) == 0;
}

static int folder_length(const char *part) {
    return (int)(path_file_name(part) - part);
}

static Status start_relationship(PartReader *reader, const Element *element) {
    Relationships *found = reader->state;
    const Field id = element_attribute(element, "Id");
    const Field type = element_attribute(element, "Type");
    const Field target = element_attribute(element, "Target");
    if (id.length == 0 || target.length == 0) {
        return ASSAY_OK;
    }
    const char *part = target.text[0] == '/'
                           ? arena_copy_bytes(found->arena, target.text + 1, target.length - 1)
                           : arena_format(found->arena, "%.*s%.*s", folder_length(found->owner),
                                          found->owner, (int)target.length, target.text);
    TRY(allocated(part));
    found->workbook = ends_with(type, "/officeDocument") ? part : found->workbook;
    found->strings = ends_with(type, "/sharedStrings") ? part : found->strings;
    found->styles = ends_with(type, "/styles") ? part : found->styles;
    if (!ends_with(type, "/worksheet")) {
        return ASSAY_OK;
    }
    int32_t code = 0;
    TRY(dictionary_add(&found->sheet_ids, id.text, id.length, &code));
    return (size_t)code == found->sheets.count ? text_list_add(found->arena, &found->sheets, part)
                                               : ASSAY_OK;
}

/* `owner` is "" for the package itself. */
static Status read_relationships(Package *package, const char *owner, Relationships *found) {
    Arena *arena = package->context->arena;
    *found = (Relationships){.arena = arena, .owner = owner, .sheet_ids = {.arena = arena}};
    const char *part = arena_format(arena, "%.*s_rels/%s.rels", folder_length(owner), owner,
                                    path_file_name(owner));
    TRY(allocated(part));
    return package_read(package, part, &(PartReader){.start = start_relationship, .state = found});
}

typedef struct Contents {
    Workbook *workbook;
    Relationships parts;
} Contents;

static Status start_in_workbook(PartReader *reader, const Element *element) {
    const Contents *contents = reader->state;
    Workbook *workbook = contents->workbook;
    Arena *arena = workbook->package.context->arena;
    workbook->counts_from_1904 |= element_is_set(element, "date1904");
    workbook->awaits_calculation |= element_is_set(element, "fullCalcOnLoad");
    const Field id = element_attribute(element, "id");
    const Field name = element_attribute(element, "name");
    if (!text_equal(element->name, "sheet") || id.text == NULL || name.text == NULL) {
        return ASSAY_OK;
    }
    const int32_t code = dictionary_find(&contents->parts.sheet_ids, id.text, id.length);
    if (code < 0) {
        return ASSAY_OK;
    }
    const Field state = element_attribute(element, "state");
    RESERVE(arena, workbook->sheets, workbook->sheet_capacity, workbook->sheet_count + 1);
    Worksheet *sheet = &workbook->sheets[workbook->sheet_count++];
    *sheet = (Worksheet){.name = arena_copy_bytes(arena, name.text, name.length),
                         .part = contents->parts.sheets.items[code],
                         .is_hidden = state.text != NULL && !field_is(state, "visible")};
    return allocated(sheet->name);
}

static Status start_in_strings(PartReader *reader, const Element *element) {
    reader->text.length = text_equal(element->name, "si") ? 0 : reader->text.length;
    return ASSAY_OK;
}

static Status end_in_strings(PartReader *reader, const char *name) {
    Workbook *workbook = reader->state;
    Arena *arena = workbook->package.context->arena;
    return text_equal(name, "si")
               ? text_list_add(arena, &workbook->strings, part_take_text(arena, reader))
               : ASSAY_OK;
}

Status workbook_open(Context *context, const Source *source, Workbook *workbook) {
    *workbook = (Workbook){.package = {.context = context, .source = source}};
    Package *package = &workbook->package;
    Relationships root;
    TRY(read_relationships(package, "", &root));
    if (root.workbook == NULL) {
        return package_refuse(package, "it names no workbook");
    }
    if (path_has_extension(root.workbook, ".bin")) {
        return BAD_INPUT(context, "%s: is a binary workbook (xlsb); save it as xlsx or CSV",
                         source->path);
    }
    Contents contents = {.workbook = workbook};
    TRY(read_relationships(package, root.workbook, &contents.parts));
    TRY(package_read(package, root.workbook,
                     &(PartReader){.start = start_in_workbook, .state = &contents}));
    if (contents.parts.strings != NULL) {
        PartReader reader = {.start = start_in_strings, .end = end_in_strings, .state = workbook};
        TRY(package_read(package, contents.parts.strings, &reader));
    }
    return contents.parts.styles != NULL ? workbook_read_styles(workbook, contents.parts.styles)
                                         : ASSAY_OK;
}
