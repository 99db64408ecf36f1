/* Reading from pipes without waiting for their ends. */
#include "io/stream.h"

#include "base/text.h"
#include "io/input_file.h"
#include <errno.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_BYTES = 64 * 1024, PAUSE_MILLISECONDS = 10 };

bool path_is_stream(const char *path) {
    struct stat facts;
    return (text_equal(path, "-") ? fstat(STDIN_FILENO, &facts) : stat(path, &facts)) == 0 &&
           !S_ISDIR(facts.st_mode) && (!S_ISREG(facts.st_mode) || text_equal(path, "-"));
}

Status stream_open(Context *context, const char *path, Stream *stream) {
    *stream = (Stream){0};
    TRY(input_open(context, path, &stream->descriptor));
    stream->path = path;
    return ASSAY_OK;
}

void stream_close(Stream *stream) {
    if (stream->path != NULL) {
        close(stream->descriptor);
    }
    arena_free(&stream->arena);
    *stream = (Stream){0};
}

static Status take_bytes(Context *context, Stream *stream, bool *has_news) {
    const size_t enough = 2 * stream->length + PIPE_BYTES;
    struct pollfd watched = {.fd = stream->descriptor, .events = POLLIN};
    while (!stream->has_ended && stream->length < enough && poll(&watched, 1, 0) > 0) {
        RESERVE(&stream->arena, stream->bytes, stream->capacity, stream->length + PIPE_BYTES);
        const ssize_t count = read(stream->descriptor, stream->bytes + stream->length, PIPE_BYTES);
        if (count < 0) {
            return errno == EINTR || errno == EAGAIN ? ASSAY_OK
                                                     : input_refuse(context, stream->path);
        }
        stream->has_ended = count == 0;
        *has_news |= count == 0;
        for (const size_t end = stream->length + (size_t)count; stream->length < end;) {
            if (stream->bytes[stream->length++] == '\n') {
                stream->whole_lines = stream->length;
                stream->line_count++;
                *has_news = true;
            }
        }
    }
    return ASSAY_OK;
}

Status streams_await(Context *context, Stream *streams, size_t count) {
    for (bool has_news = false;; poll(NULL, 0, PAUSE_MILLISECONDS)) {
        TRY(progress_poll(context));
        for (Stream *stream = streams; stream < streams + count; stream++) {
            TRY(stream->path != NULL ? take_bytes(context, stream, &has_news) : ASSAY_OK);
        }
        if (has_news) {
            return ASSAY_OK;
        }
    }
}
