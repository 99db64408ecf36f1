/* Runs every seed through its target, in any build. A seed whose name starts with "refused" must
 * be refused and any other accepted, so that none goes stale and stops short of its parser. */
#include <glob.h>
#include <string.h>

#include "require.h"
#include "targets.h"

enum { LONGEST_SEED = 16 * 1024 };

/* `path` ends in TARGET/NAME. */
static bool replay(char *path) {
    static char bytes[LONGEST_SEED];
    fprintf(stderr, "%s\n", path);
    FILE *file = fopen(path, "rb");
    REQUIRE(file != NULL);
    const size_t length = fread(bytes, 1, sizeof bytes, file);
    REQUIRE(feof(file) && fclose(file) == 0);

    char *slash = strrchr(path, '/');
    *slash = '\0';
    const FuzzTarget *target = fuzz_target_find(strrchr(path, '/') + 1);
    REQUIRE(target != NULL);
    Error refusal;
    const bool is_accepted = fuzz_target_run(target, bytes, length, &refusal);
    if (is_accepted == text_starts_folded(slash + 1, "refused")) {
        fprintf(stderr, "  was wrongly %s%s\n",
                is_accepted ? "accepted" : "refused: ", is_accepted ? "" : refusal.message);
        return false;
    }
    return true;
}

int main(void) {
    glob_t seeds;
    REQUIRE(glob(SEED_DIRECTORY "/*/*", 0, NULL, &seeds) == 0);
    scene_enter_folder();
    size_t failures = 0;
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        failures += !replay(seeds.gl_pathv[i]);
    }
    globfree(&seeds);
    return failures > 0;
}
