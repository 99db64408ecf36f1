/* Signals. A request to stop is passed to the library through the progress callback, so that it can
 * remove its unfinished files. The process then dies by that signal, as a shell's loop expects. */
#include "cli.h"

#include <signal.h>
#include <unistd.h>

/* Work that never polls, such as a wait for standard input, is ended after this long. */
enum { PATIENCE_SECONDS = 2 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

static volatile sig_atomic_t received;

static void set_handler(int number, void (*handler)(int)) {
    const struct sigaction action = {.sa_handler = handler}; /* without SA_RESTART, waits end */
    sigaction(number, &action, NULL);
}

static void die_by_received(int number) {
    (void)number;
    set_handler(received, SIG_DFL);
    raise(received);
}

static void note_signal(int number) {
    if (received == 0) {
        received = number;
        set_handler(SIGALRM, die_by_received);
        alarm(PATIENCE_SECONDS);
    }
}

/* A signal that was ignored at the start, as under nohup, stays so. */
static void handle_stop_signals(void (*handler)(int)) {
    for (size_t i = 0; i < sizeof stop_signals / sizeof *stop_signals; i++) {
        struct sigaction current;
        if (sigaction(stop_signals[i], NULL, &current) == 0 && current.sa_handler != SIG_IGN) {
            set_handler(stop_signals[i], handler);
        }
    }
}

void ignore_write_signals(void) {
    set_handler(SIGPIPE, SIG_IGN);
    set_handler(SIGXFSZ, SIG_IGN);
}

void hold_stop_signals(void) {
    handle_stop_signals(note_signal);
}

void release_stop_signals(void) {
    handle_stop_signals(SIG_DFL);
    if (received != 0) {
        raise(received);
    }
}

bool stop_was_asked(void) {
    return received != 0;
}
