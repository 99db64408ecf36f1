/* The terminal while a request runs: a progress bar for work long enough to notice, and a quiz's
 * questions. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { DRAW_INTERVAL_MS = 100, ESTIMATE_AFTER_MS = 2000, BAR_CELLS = 24, LINE_SIZE = 160 };
enum { WARN_AFTER_MS = 1000, WARNINGS_SIZE = 4096 };

static const char full_bar[BAR_CELLS + 1] = "########################";
static const char empty_bar[BAR_CELLS + 1] = "------------------------";

typedef struct Bar {
    bool enabled;
    bool on_screen;
    long long drawn_at;
    const char *stage;
    long long stage_began_at;
    char warnings[WARNINGS_SIZE]; /* held back, since a quick run shows them with its results */
} Bar;

static long long milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

/* A line that wrapped could not be erased. */
static int usable_columns(void) {
    struct winsize size;
    const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return (known ? size.ws_col : 80) - 1;
}

static void describe_time_left(char *words, size_t size, long long elapsed, double share) {
    if (elapsed < ESTIMATE_AFTER_MS || share <= 0) {
        return;
    }
    const long long seconds = (long long)((double)elapsed / 1000 * (1 - share) / share) + 1;
    if (seconds < 100) {
        snprintf(words, size, ", about %lld s left", seconds);
    } else {
        snprintf(words, size, ", about %lld min left", (seconds + 30) / 60);
    }
}

static void draw(Bar *bar, size_t done, size_t total) {
    char line[LINE_SIZE];
    if (total == 0) {
        snprintf(line, sizeof line, "%s...", bar->stage);
    } else {
        const double share = done < total ? (double)done / (double)total : 1;
        const int filled = (int)(share * BAR_CELLS);
        char left[LINE_SIZE / 4] = "";
        describe_time_left(left, sizeof left, bar->drawn_at - bar->stage_began_at, share);
        snprintf(line, sizeof line, "%s [%.*s%s] %d%%%s", bar->stage, filled, full_bar,
                 empty_bar + filled, (int)(100 * share), left);
    }
    fprintf(stderr, "\r%.*s\033[K", usable_columns(), line);
    bar->on_screen = true;
}

static void on_warning(void *user, const assay_note *note) {
    Bar *bar = user;
    const size_t used = strlen(bar->warnings);
    char *line = bar->warnings + used;
    const int length =
        snprintf(line, WARNINGS_SIZE - used, "warning (%s): %s\n", note->code, note->text);
    if (length < 0 || (size_t)length >= WARNINGS_SIZE - used) {
        *line = '\0';
    }
}

static int on_progress(void *user, const assay_progress *progress) {
    Bar *bar = user;
    const char *stage = progress->stage;
    if (bar->enabled && stage != NULL && *stage != '\0') {
        const long long now = milliseconds();
        if (stage != bar->stage) {
            bar->stage = stage;
            bar->stage_began_at = now;
        }
        if (bar->warnings[0] != '\0' && now - bar->stage_began_at >= WARN_AFTER_MS) {
            fprintf(stderr, "\r\033[K%s", bar->warnings);
            bar->warnings[0] = '\0';
        }
        if (now - bar->drawn_at >= DRAW_INTERVAL_MS) {
            bar->drawn_at = now;
            draw(bar, progress->done, progress->total);
        }
    }
    return stop_was_asked();
}

static void erase(Bar *bar) {
    if (bar->on_screen) {
        fputs("\r\033[K", stderr);
        bar->on_screen = false;
    }
}

typedef struct Console {
    Bar *bar;
    char *line;
    size_t capacity;
} Console;

/* Piped answers need no pause for reading. A signal ends the wait, and so the dialogue. */
static const char *on_dialogue(void *user, const assay_prompt *prompt) {
    Console *console = user;
    erase(console->bar);
    console->bar->enabled = false;
    fputs(prompt->text, stderr);
    const bool is_typed = isatty(STDIN_FILENO);
    if (!prompt->is_question && !is_typed) {
        return "";
    }
    fputs(prompt->is_question ? "" : "Press Enter when you are ready. ", stderr);
    const bool has_line = !stop_was_asked() &&
                          getline(&console->line, &console->capacity, stdin) >= 0 &&
                          !stop_was_asked();
    fputs(has_line && is_typed ? "" : "\n", stderr);
    return has_line ? console->line : NULL;
}

assay_status execute_watched(Invocation *invocation) {
    Bar bar = {.enabled = !invocation->quiet && is_terminal(stderr), .drawn_at = milliseconds()};
    assay_request_on_progress(invocation->request, on_progress, &bar);
    assay_request_on_warning(invocation->request, on_warning, &bar);
    Console console = {.bar = &bar};
    assay_request_on_dialogue(invocation->request, on_dialogue, &console);
    hold_stop_signals();
    const assay_status status =
        assay_request_execute(invocation->request, &invocation->report, &invocation->error);
    assay_request_on_progress(invocation->request, NULL, NULL);
    assay_request_on_warning(invocation->request, NULL, NULL);
    assay_request_on_dialogue(invocation->request, NULL, NULL);
    free(console.line);
    erase(&bar);
    release_stop_signals();
    return status;
}
