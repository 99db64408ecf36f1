/* Taking a file's name apart. */
#include "io/path.h"

#include "io/field.h"
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *const packed_endings[] = {"", ".gz", ".zst", ".xz", ".gzip", ".zstd"};

const char *path_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash == NULL ? path : slash + 1;
}

/* Empty, at the end of the stem, if there is none. */
static Field extension_of(const char *path) {
    const char *name = path_file_name(path);
    const char *end = name + strlen(name);
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; i < COUNT_OF(packed_endings) && dot != NULL && dot > name; i++) {
        end = text_equal_folded(dot, packed_endings[i]) ? dot : end;
    }
    dot = memrchr(name, '.', (size_t)(end - name));
    dot = dot == NULL || dot == name ? end : dot;
    return (Field){.text = dot, .length = (size_t)(end - dot)};
}

const char *path_stem(Arena *arena, const char *path) {
    if (text_equal(path, "-")) {
        return "stdin";
    }
    const char *name = path_file_name(path);
    return arena_copy_bytes(arena, name, (size_t)(extension_of(path).text - name));
}

bool path_has_extension(const char *path, const char *extension) {
    return field_is_folded(extension_of(path), extension);
}

const char *path_find_sibling(Arena *arena, const char *path, const char *extension) {
    const int kept = (int)(extension_of(path).text - path);
    for (size_t i = 0; i < COUNT_OF(packed_endings); i++) {
        char sibling[PATH_MAX + NAME_MAX];
        snprintf(sibling, sizeof sibling, "%.*s%s%s", kept, path, extension, packed_endings[i]);
        if (access(sibling, F_OK) == 0) {
            return arena_copy(arena, sibling);
        }
    }
    return NULL;
}
