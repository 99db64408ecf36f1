/* Quoting a word for a shell. */
#include "base/shell_word.h"

#include <string.h>

static const char bare_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                      "0123456789_-+=.,:/@%";

static bool is_printable(const char *word) {
    for (size_t left = strlen(word); left > 0;) {
        uint32_t character = 0;
        const size_t length = utf8_decode(word, left, &character);
        if (length == 0 || is_control_character(character)) {
            return false;
        }
        word += length;
        left -= length;
    }
    return true;
}

/* A word that could not be copied from a page is spelt byte by byte, as $'\012'. */
void buffer_add_shell_word(Buffer *line, const char *word) {
    if (*word != '\0' && word[strspn(word, bare_characters)] == '\0') {
        buffer_add(line, word);
        return;
    }
    const bool is_spelt = !is_printable(word);
    buffer_add(line, is_spelt ? "$'" : "'");
    for (const char *at = word; *at != '\0'; at++) {
        if (is_spelt && strchr(bare_characters, *at) == NULL) {
            buffer_format(line, "\\%03o", (unsigned char)*at);
        } else if (*at == '\'') {
            buffer_add(line, "'\\''");
        } else {
            buffer_add_bytes(line, at, 1);
        }
    }
    buffer_add(line, "'");
}

const char *shell_word(Arena *arena, const char *word) {
    Buffer quoted = {.arena = arena};
    buffer_add_shell_word(&quoted, word);
    return quoted.out_of_memory ? NULL : buffer_text(&quoted);
}

const char *shell_list(Arena *arena, const char *const *items, size_t count) {
    Buffer list = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        buffer_add(&list, i > 0 ? "," : "");
        for (const char *at = items[i]; *at != '\0'; at++) {
            buffer_add(&list, *at == ',' ? "\\" : "");
            buffer_add_bytes(&list, at, 1);
        }
    }
    const char *word = shell_word(arena, buffer_text(&list));
    return word != NULL ? word : "";
}
