/* Lays a fuzzer's input out as flags and files. */
#include "scene.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "require.h"

enum { MARK_BYTES = 4, LONGEST_NAME = 80, LONGEST_PATH = 4096 };

static char folder[LONGEST_PATH];

static void remove_folder(void) {
    rmdir(folder);
}

void scene_enter_folder(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/assay-fuzz-XXXXXX", parent != NULL ? parent : "/tmp");
    REQUIRE(mkdtemp(folder) != NULL && chdir(folder) == 0 && atexit(remove_folder) == 0);
}

static const char *next_line(const char *at, const char *end) {
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    return line_end == NULL ? end : line_end + 1;
}

static char *copy_line(Arena *arena, const char *at, const char *end) {
    char *line = arena_copy_bytes(arena, at, (size_t)(next_line(at, end) - at));
    REQUIRE(line != NULL);
    line[strcspn(line, "\n")] = '\0';
    return line;
}

static bool stays_in_folder(const char *path) {
    return strchr(path, '/') == NULL && !text_equal(path, "-") && !text_equal(path, "..");
}

static void add_flag(Arena *arena, char *flag, Scene *scene) {
    char *sign = strchr(flag, '=');
    const char *value = sign == NULL ? "yes" : sign + 1;
    if (sign != NULL) {
        *sign = '\0';
    }
    if (stays_in_folder(value)) {
        REQUIRE(text_list_add(arena, &scene->flags, flag) == ASSAY_OK);
        REQUIRE(text_list_add(arena, &scene->flags, value) == ASSAY_OK);
    }
}

static bool starts_file(const char *at, const char *end) {
    return end - at > MARK_BYTES &&
           (memcmp(at, "=== ", MARK_BYTES) == 0 || memcmp(at, "+++ ", MARK_BYTES) == 0);
}

static void add_file(Arena *arena, const char *name, bool is_given, const char *at, const char *end,
                     Scene *scene) {
    if (scene->files.count == MAX_SCENE_FILES || !stays_in_folder(name) ||
        strlen(name) > LONGEST_NAME) {
        return;
    }
    const int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        return;
    }
    REQUIRE(write(descriptor, at, (size_t)(end - at)) == end - at && close(descriptor) == 0);
    REQUIRE(text_list_add(arena, &scene->files, name) == ASSAY_OK);
    if (is_given) {
        scene->inputs[scene->input_count++].path = name;
    }
}

void scene_open(Arena *arena, const char *bytes, size_t length, const char *file_name,
                Scene *scene) {
    *scene = (Scene){0};
    const char *at = bytes;
    const char *end = bytes + length;
    for (; end - at > 2 && memcmp(at, "--", 2) == 0; at = next_line(at, end)) {
        add_flag(arena, copy_line(arena, at + 2, end), scene);
    }
    if (!starts_file(at, end)) {
        add_file(arena, file_name, true, at, end, scene);
        at = end;
    }
    while (at < end) {
        const char *mark = at;
        const char *content = next_line(mark, end);
        for (at = content; at < end && !starts_file(at, end);) {
            at = next_line(at, end);
        }
        add_file(arena, copy_line(arena, mark + MARK_BYTES, end), *mark == '=', content, at, scene);
    }
    if (scene->input_count == 0) {
        scene->inputs[scene->input_count++].path = ".";
    }
}

void scene_close(const Scene *scene) {
    for (size_t i = 0; i < scene->files.count; i++) {
        REQUIRE(unlink(scene->files.items[i]) == 0);
    }
}

Status scene_settings(Context *context, const Scene *scene, const OptionGroup *group,
                      void *settings) {
    TRY(parameters_reset(context, group->parameters, settings));
    for (size_t i = 0; i < scene->flags.count; i += 2) {
        const Parameter *parameter = parameter_find(group->parameters, scene->flags.items[i]);
        if (parameter != NULL) {
            TRY(parameter_set(context, parameter, NULL, scene->flags.items[i + 1], settings));
        }
    }
    return ASSAY_OK;
}

const char *scene_flag(const Scene *scene, const char *name) {
    for (size_t i = 0; i < scene->flags.count; i += 2) {
        if (text_equal(scene->flags.items[i], name)) {
            return scene->flags.items[i + 1];
        }
    }
    return NULL;
}
