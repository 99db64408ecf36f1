/* libFuzzer's entry points. It leaves alone an argument such as --target=arff. */
#include "require.h"
#include "targets.h"

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static const FuzzTarget *target;

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    static const char flag[] = "--target=";
    for (int i = 1; i < *count; i++) {
        if (text_starts_folded((*arguments)[i], flag)) {
            target = fuzz_target_find((*arguments)[i] + sizeof flag - 1);
        }
    }
    REQUIRE(target != NULL);
    scene_enter_folder();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Error refusal;
    fuzz_target_run(target, (const char *)bytes, length, &refusal);
    return 0;
}
