/* Matching the spellings of a class. */
#include "read/predictions/class_set.h"
#include "base/number.h"
#include <string.h>

/* Longer numerals may differ where a double cannot tell. */
enum { LONGEST_JOINED_NUMBER = 15 };

ClassSet class_set_start(Arena *arena) {
    return (ClassSet){.keys = {.arena = arena}, .key = {.arena = arena}};
}

static void make_key(Buffer *key, const char *name) {
    /* An apostrophe keeps a spreadsheet from taking a class such as "+" for a formula. */
    name += name[0] == '\'' && name[1] != '\0' && strchr("=+-@", name[1]) != NULL;
    const size_t length = strlen(name);
    double value = 0;
    key->length = 0;
    if (length <= LONGEST_JOINED_NUMBER && strpbrk(name, "eE") == NULL &&
        number_parse(name, length, &value)) {
        buffer_add_number(key, value);
        return;
    }
    buffer_add(key, name);
    for (size_t i = 0; i < key->length; i++) {
        const unsigned char byte = (unsigned char)name[i];
        const bool is_latin_capital =
            i > 0 && name[i - 1] == '\xC3' && byte <= 0x9E && byte != 0x97;
        key->bytes[i] = (char)(is_latin_capital ? byte + 0x20 : ascii_lower(name[i]));
    }
}

Status class_set_add(ClassSet *set, const char *name) {
    const char *key = NULL;
    int32_t code = 0;
    make_key(&set->key, name);
    TRY(buffer_finish(&set->key, &key));
    TRY(dictionary_add(&set->keys, key, set->key.length, &code));
    return (size_t)code < set->names.count ? ASSAY_OK
                                           : text_list_add(set->keys.arena, &set->names, name);
}

int32_t class_set_find(ClassSet *set, const char *name) {
    make_key(&set->key, name);
    return dictionary_find(&set->keys, buffer_text(&set->key), set->key.length);
}

static bool is_letter(char character) {
    return ascii_lower(character) >= 'a' && ascii_lower(character) <= 'z';
}

/* R's make.names puts X before what starts with no letter, and a dot for other marks. */
static bool header_stands_for(const char *header, const char *name) {
    header += header[0] == 'X' && !is_letter(name[0]);
    for (; *header != '\0' && *name != '\0'; header++, name++) {
        const bool is_mark = !is_letter(*name) && (*name < '0' || *name > '9');
        if (ascii_lower(*header) != ascii_lower(*name) &&
            !(is_mark && (*header == '.' || *header == '_'))) {
            return false;
        }
    }
    return *header == *name;
}

int32_t class_set_find_header(ClassSet *set, const char *name) {
    int32_t found = class_set_find(set, name);
    for (size_t index = 0; found < 0 && index < set->names.count; index++) {
        found = header_stands_for(name, set->names.items[index]) ? (int32_t)index : found;
    }
    return found;
}
