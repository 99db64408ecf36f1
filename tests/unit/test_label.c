/* When two spellings are one label. */
#include "data/label.h"
#include "support.h"

static void keys_and_comparison_follow_one_rule(void **state) {
    static const struct {
        const char *a;
        const char *b;
        bool are_equal;
    } cases[] = {{"1", "1.0", true},
                 {"1", "1.000000000000000000e+00", true},
                 {"-0", "0", true},
                 {"Yes", "yes", true},
                 {"ÉTÉ", "été", true},
                 {"", "", true},
                 {"1E5", "1e5", true},
                 {"1E5", "100000", false},
                 {"×", "÷", false},
                 {"yes", "yes!", false},
                 {"", "0", false},
                 {"caf\u00E9", "CAFE\u0301", true},
                 {"cafe", "café", false},
                 {"Кошка", "кошка", true},
                 {"Straße", "STRASSE", true},
                 {"not  spam", "Not\u00A0spam ", true},
                 {"notspam", "not spam", false},
                 {"\u1EC7", "e\u0302\u0323", true},
                 {"\uD55C", "\u1112\u1161\u11AB", true},
                 {"x²", "x2", false},
                 {"\xE9", "\xE8", false},
                 {"9007199254740993", "9007199254740992", false}};
    Context *context = *state;
    Buffer first = {.arena = context->arena};
    Buffer second = {.arena = context->arena};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(labels_equal(cases[i].a, cases[i].b), cases[i].are_equal);
        assert_int_equal(labels_equal(cases[i].b, cases[i].a), cases[i].are_equal);
        assert_int_equal(label_key(cases[i].a, &first), ASSAY_OK);
        assert_int_equal(label_key(cases[i].b, &second), ASSAY_OK);
        assert_int_equal(text_equal(buffer_text(&first), buffer_text(&second)), cases[i].are_equal);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(keys_and_comparison_follow_one_rule)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
