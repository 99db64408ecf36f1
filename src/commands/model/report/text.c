/* Any model as text: a tree, a list of rules or a table of coefficients. */
#include "commands/model/report.h"
#include "report/display.h"

#include "base/date.h"
#include <math.h>

enum { TEXT_WIDTH = 96, SHOWN_DIGITS = 6, WIDEST_NAME = 48, DEEPEST_INDENT = 40, GUTTER = 2 };

void buffer_add_safe(Buffer *buffer, const char *name) {
    Arena scratch = {0};
    const char *safe = display_safe(&scratch, name);
    buffer->out_of_memory |= safe == NULL;
    buffer_add(buffer, safe == NULL ? "" : safe);
    arena_free(&scratch);
}

/* Names the levels that meet the condition, or those that fail it if they are fewer. */
static void add_levels(Buffer *text, const Column *feature, const bool *levels) {
    size_t members = 0;
    for (size_t level = 0; level < feature->level_count; level++) {
        members += levels[level];
    }
    const bool lists_members =
        members <= 3 || 2 * members <= feature->level_count || members == feature->level_count;
    const char *before = "";
    buffer_add(text, lists_members ? " in {" : " not in {");
    for (size_t level = 0; level < feature->level_count; level++) {
        if (levels[level] == lists_members) {
            buffer_add(text, before);
            buffer_add_safe(text, feature->levels[level]);
            before = ", ";
        }
    }
    buffer_add(text, "}");
}

static void add_condition(Buffer *text, const Dataset *dataset, const Condition *condition) {
    static const char *const signs[] = {
        [RELATION_EQUALS] = " = ", [RELATION_DIFFERS] = " != ",  [RELATION_AT_MOST] = " <= ",
        [RELATION_ABOVE] = " > ",  [RELATION_AT_LEAST] = " >= ", [RELATION_BELOW] = " < "};
    const Column *feature = &dataset->features[condition->feature];
    buffer_add(text, condition->takes_missing ? "(" : "");
    buffer_add_safe(text, feature->name);
    if (condition->relation == RELATION_MISSING) {
        buffer_add(text, " is missing");
    } else if (condition->relation == RELATION_AMONG) {
        add_levels(text, feature, condition->levels);
    } else if (feature->type == COLUMN_NOMINAL) {
        buffer_add(text, signs[condition->relation]);
        buffer_add_safe(text, feature->levels[condition->level]);
    } else if (isinf(condition->threshold)) {
        buffer_add(text, " is known");
    } else {
        buffer_add(text, signs[condition->relation]);
        buffer_add(text, feature->is_date
                             ? date_text(condition->threshold).text
                             : number_rounded(condition->threshold, EXACT_DIGITS).text);
    }
    buffer_add(text, condition->takes_missing ? " or missing)" : "");
}

/* Most data lack no value, and then what a test would do with a gap is only clutter. */
static void add_test(Buffer *text, const ModelSummary *summary, Condition condition) {
    condition.takes_missing &=
        summary->has_gaps[condition.feature] && condition.relation != RELATION_MISSING;
    add_condition(text, summary->dataset, &condition);
}

static void add_rule_conditions(Buffer *text, const ModelSummary *summary, size_t place) {
    const Rule *rule = &summary->description.rules[place];
    for (size_t i = 0; i < rule->condition_count; i++) {
        buffer_add(text, i > 0 ? " and " : "");
        add_test(text, summary, rule->conditions[i]);
    }
    if (rule->condition_count == 0) {
        buffer_add(text, place > 0 ? "otherwise" : "always");
    }
}

Status segment_conditions(Arena *arena, const ModelSummary *summary, const Segment *segment,
                          const char **text) {
    Buffer words = {.arena = arena};
    if (summary->description.branch_count == 0) {
        add_rule_conditions(&words, summary, segment->place);
        return buffer_finish(&words, text);
    }
    const Branch *branches = summary->description.branches;
    const size_t depth = branches[segment->place].depth;
    size_t *path = NULL;
    NEW(arena, path, depth);
    for (size_t node = segment->place; node > 0; node = (size_t)summary->parents[node]) {
        path[branches[node].depth - 1] = node;
    }
    for (size_t i = 0; i < depth; i++) {
        buffer_add(&words, i > 0 ? " and " : "");
        add_test(&words, summary, branches[path[i]].condition);
    }
    buffer_add(&words, depth == 0 ? "always" : "");
    return buffer_finish(&words, text);
}

static NumberText show_rows(double weight) {
    return number_fixed(weight, fabs(weight - round(weight)) < 0.005 ? 0 : 2);
}

static void add_prediction(Buffer *text, const ModelSummary *summary, size_t index) {
    const Segment *segment = &summary->segments[index];
    const WeightedMoments decided = segment->decided;
    const bool has_classes = model_summary_has_classes(summary);
    buffer_add(text, ": ");
    buffer_add_safe(text, has_classes
                              ? summary->dataset->target.class_names[(size_t)segment->prediction]
                              : number_rounded(segment->prediction, SHOWN_DIGITS).text);
    buffer_format(text, "  [#%zu, %s row%s", index + 1, show_rows(decided.weight).text,
                  decided.weight == 1 ? "" : "s");
    if (has_classes && decided.weight > 0 && decided.mean < 1) {
        buffer_format(text, ", %s wrong", show_rows(decided.weight * (1 - decided.mean)).text);
    }
    buffer_add(text, "]");
}

static void add_tree(Buffer *text, const ModelSummary *summary) {
    const Description *description = &summary->description;
    bool divides = false;
    for (size_t i = description->branch_count > 1, leaf = 0; i < description->branch_count; i++) {
        const Branch *branch = &description->branches[i];
        for (size_t level = 1; level < branch->depth && level < DEEPEST_INDENT; level++) {
            buffer_add(text, "|  ");
        }
        if (branch->depth > DEEPEST_INDENT) {
            buffer_format(text, "(depth %zu) ", branch->depth);
        }
        if (i == 0) {
            buffer_add(text, "always");
        } else {
            add_test(text, summary, branch->condition);
            divides |= branch->missing_share > 0 && summary->has_gaps[branch->condition.feature];
        }
        if (branch->is_leaf) {
            add_prediction(text, summary, leaf++);
        }
        buffer_add(text, "\n");
    }
    if (divides) {
        buffer_add(text, "A case that lacks a tested value follows every branch, in proportion to "
                         "their rows.\n");
    }
}

static void add_rules(Buffer *text, const ModelSummary *summary) {
    for (size_t i = 0; i < summary->description.rule_count; i++) {
        if (summary->description.rules[i].condition_count > 0) {
            buffer_add(text, i > 0 ? "else if " : "if ");
        }
        add_rule_conditions(text, summary, i);
        add_prediction(text, summary, i);
        buffer_add(text, "\n");
    }
}

static void pad(Buffer *text, size_t width, size_t used) {
    buffer_add_repeated(text, ' ', width > used ? width - used : 0);
}

/* Column 0 holds the names and row 0 the equations. NULL when memory runs out. */
static const char *term_cell(Arena *arena, const Description *description, size_t row,
                             size_t column) {
    if (row == 0) {
        return column == 0 ? "" : display_safe(arena, description->equations[column - 1]);
    }
    const Term *term = &description->terms[row - 1];
    return column == 0
               ? display_safe(arena, term->name)
               : arena_copy(arena,
                            number_rounded(term->coefficients[column - 1], SHOWN_DIGITS).text);
}

/* The term's name, and its cells from column `first` up to `end`. */
static void add_term_row(Buffer *text, const char *const *cells, const size_t *widths, size_t first,
                         size_t end) {
    buffer_add(text, cells[0]);
    pad(text, widths[0], display_width(cells[0]));
    for (size_t column = first; column < end; column++) {
        pad(text, GUTTER, 0);
        pad(text, widths[column], display_width(cells[column]));
        buffer_add(text, cells[column]);
    }
    buffer_add(text, "\n");
}

/* Equations that do not fit beside the earlier ones start another block. */
static Status add_terms(Buffer *text, const Description *description) {
    const size_t columns = description->equation_count + 1;
    const size_t count = (description->term_count + 1) * columns;
    TextList cells = {0};
    size_t *widths = NULL;
    NEW(text->arena, widths, columns);
    for (size_t i = 0; i < count; i++) {
        TRY(text_list_add(text->arena, &cells,
                          term_cell(text->arena, description, i / columns, i % columns)));
        const size_t width = display_width(cells.items[i]);
        if (width > widths[i % columns] && width <= WIDEST_NAME) {
            widths[i % columns] = width;
        }
    }
    for (size_t first = 1, end = 1; first < columns; first = end) {
        size_t used = widths[0] + GUTTER + widths[end++];
        for (; end < columns && used + GUTTER + widths[end] <= TEXT_WIDTH; end++) {
            used += GUTTER + widths[end];
        }
        buffer_add(text, first > 1 ? "\n" : "");
        for (size_t start = 0; start < cells.count; start += columns) {
            add_term_row(text, cells.items + start, widths, first, end);
        }
    }
    return ASSAY_OK;
}

Status model_text(Arena *arena, const ModelSummary *summary, const char **lines) {
    const Description *description = &summary->description;
    Buffer text = {.arena = arena};
    if (description->summary != NULL) {
        const char *opening = display_safe(arena, description->summary);
        TRY(allocated(opening));
        display_wrap(&text, opening, 0, TEXT_WIDTH);
        buffer_add(&text, "\n");
    }
    if (description->branch_count > 0) {
        add_tree(&text, summary);
    } else if (description->rule_count > 0) {
        add_rules(&text, summary);
    } else if (description->term_count > 0) {
        TRY(add_terms(&text, description));
    }
    return buffer_finish(&text, lines);
}
