/* The settings of a run, as lines of KEY=VALUE that are short enough to be part of a name. */
#include "formats/logs/draft.h"

#include <string.h>

enum { LONGEST_VALUE = 40, KEPT_BYTES = 24, HASH_MASK = 0xFFFFFF };

/* They say how fast a run goes, or which draw it is, and not what is run. */
static const char incidental_keys[] =
    "batch_size,max_batch_size,batch,device,device_map,parallelize,tensor_parallel_size,"
    "data_parallel_size,pipeline_parallel_size,gpu_memory_utilization,num_concurrent,"
    "concurrent_requests,max_connections,adaptive_connections,max_retries,timeout,attempt_timeout,"
    "cache,cache_dir,cache_prompt,trust_remote_code,custom_outputs";

/* The value of a key with one of these in it must never reach a name. */
static const char *const secret_words[] = {"api_key",  "apikey",       "secret",
                                           "password", "header",       "auth_token",
                                           "hf_token", "access_token", "api_token"};

typedef struct FoldedKey {
    char text[LONGEST_VALUE + 1];
} FoldedKey;

static FoldedKey fold_key(Field key) {
    FoldedKey folded = {{0}};
    for (size_t i = 0; i < key.length && i < LONGEST_VALUE; i++) {
        folded.text[i] = ascii_lower(key.text[i]);
    }
    return folded;
}

static bool is_secret(Field key) {
    const FoldedKey folded = fold_key(key);
    bool is_listed = text_equal(folded.text, "token");
    for (size_t i = 0; i < COUNT_OF(secret_words); i++) {
        is_listed |= strstr(folded.text, secret_words[i]) != NULL;
    }
    return is_listed;
}

static uint64_t hash_unspaced(Field text, uint64_t seed) {
    char piece[256];
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        piece[length] = text.text[i];
        length += (unsigned char)text.text[i] > ' ';
        if (length == sizeof piece) {
            seed = hash_bytes(piece, length, seed);
            length = 0;
        }
    }
    return hash_bytes(piece, length, seed);
}

uint64_t hash_json(const Json *value, uint64_t seed) {
    return value != NULL ? hash_unspaced(value->text, seed) : seed;
}

/* On one line. A long value keeps its start, and a list, object or address, which may hold a
 * secret, nothing; a hash stands for the rest. */
static void add_shortened(Buffer *text, Field value, bool is_hidden) {
    const bool is_nested = value.length > 0 && (value.text[0] == '{' || value.text[0] == '[');
    size_t kept = value.length <= LONGEST_VALUE ? value.length : KEPT_BYTES;
    kept = is_hidden || is_nested || memmem(value.text, value.length, "://", 3) != NULL
               ? 0
               : utf8_valid_prefix(value.text, kept);
    for (size_t i = 0; i < kept; i++) {
        buffer_add_repeated(text, (char)((unsigned char)value.text[i] < ' ' ? ' ' : value.text[i]),
                            1);
    }
    if (kept < value.length) {
        buffer_format(text, "#%06x", (unsigned)(hash_unspaced(value, 0) & HASH_MASK));
    }
}

void settings_add(Buffer *settings, Field key, Field value) {
    if (value.length > 0 && !field_is(value, "null") && !field_is(value, "{}")) {
        add_shortened(settings, key, false);
        buffer_add(settings, "=");
        add_shortened(settings, value, is_secret(key));
        buffer_add(settings, "\n");
    }
}

static void add_unless_incidental(Buffer *settings, Field key, Field value) {
    const FoldedKey folded = fold_key(key);
    if (log_value_bit(incidental_keys, folded.text) == 0 && strstr(folded.text, "seed") == NULL &&
        !is_secret(key)) {
        settings_add(settings, key, value);
    }
}

void settings_add_members(Buffer *settings, const Json *object) {
    for (const Json *member = json_first(object); member != NULL; member = member->next) {
        add_unless_incidental(settings, json_key(member), json_content(member));
    }
}

static void settings_add_pairs(Buffer *settings, Field text) {
    for (const char *at = text.text, *end = at + text.length; at < end;) {
        const char *comma = memchr(at, ',', (size_t)(end - at));
        const char *stop = comma != NULL ? comma : end;
        const char *equals = memchr(at, '=', (size_t)(stop - at));
        if (equals != NULL) {
            add_unless_incidental(
                settings, field_trimmed((Field){.text = at, .length = (size_t)(equals - at)}),
                (Field){.text = equals + 1, .length = (size_t)(stop - equals - 1)});
        }
        at = stop + (comma != NULL);
    }
}

void settings_add_arguments(Buffer *settings, const Json *arguments) {
    if (json_starts(arguments, '"')) {
        settings_add_pairs(settings, json_content(arguments));
    } else {
        settings_add_members(settings, arguments);
    }
}
