/* --plot: the report's main figure as a file, or all of its figures in a folder. */
#include "cli.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* From its dot, or "" if the last part of the path has none. */
static const char *extension_of(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot == NULL || strchr(dot, '/') != NULL ? "" : dot;
}

/* NULL if it names none. */
static const char *format_of(const char *path) {
    static const char *const extensions[] = {".svg", ".pdf", ".png"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        if (strcasecmp(extension_of(path), extensions[i]) == 0) {
            return extensions[i] + 1;
        }
    }
    return NULL;
}

static bool is_folder(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

static bool takes_all_figures(const char *path) {
    return is_folder(path) || *extension_of(path) == '\0';
}

static assay_status check_folder(Invocation *invocation) {
    const char *path = invocation->plot;
    char bare[PATH_MAX];
    snprintf(bare, sizeof bare, "%s", path);
    for (size_t end = strlen(bare); end > 1 && bare[end - 1] == '/'; end--) {
        bare[end - 1] = '\0';
    }
    const bool exists = access(bare, F_OK) == 0;
    const char *folder = exists ? bare : dirname(bare);
    int obstacle = *path != '\0' && access(folder, W_OK | X_OK) == 0 ? 0 : errno;
    obstacle = exists && !is_folder(folder) ? ENOTDIR : obstacle;
    if (obstacle != 0) {
        return fail(&invocation->error, ASSAY_SYSTEM_ERROR,
                    "cannot put figures in '%s': %s; give --plot FILE.svg, or a folder that you "
                    "can write to",
                    path, strerror(obstacle));
    }
    return ASSAY_OK;
}

static assay_status check_plot(Invocation *invocation) {
    const char *path = invocation->plot;
    assay_error *error = &invocation->error;
    if (strcmp(path, "-") == 0) {
        return fail(error, ASSAY_BAD_USAGE,
                    "--plot needs a file or a folder; --format svg prints the figure");
    }
    if (takes_all_figures(path)) {
        return check_folder(invocation);
    }
    if (format_of(path) == NULL) {
        return fail(error, ASSAY_BAD_USAGE,
                    "--plot cannot write '%s'; name FILE.svg, FILE.pdf, FILE.png or FOLDER/",
                    extension_of(path));
    }
    return assay_request_add_destination(invocation->request, "--plot", path, error);
}

static bool command_draws(const Invocation *invocation) {
    const assay_value *flags = assay_value_find(described_command(invocation), "flags");
    for (size_t i = 0; i < assay_value_count(flags); i++) {
        if (strcmp(text_at(assay_value_at(flags, i), "name"), "plot") == 0) {
            return true;
        }
    }
    return false;
}

assay_status prepare_figures(Invocation *invocation) {
    if (has_figure_format(invocation) && !command_draws(invocation)) {
        return fail(&invocation->error, ASSAY_BAD_USAGE, "%s draws no figures; use another format",
                    text_at(described_command(invocation), "name"));
    }
    if (invocation->plot != NULL) {
        TRY(check_plot(invocation));
    } else if (!has_figure_format(invocation) && !has_format(invocation, "html")) {
        return ASSAY_OK;
    }
    return assay_request_set(invocation->request, "figures", "yes", &invocation->error);
}

/* A folder's figures have their names only after the work. */
static assay_status write_figure(Invocation *invocation, const char *format, const char *path) {
    struct stat figure;
    struct stat report;
    if (stat(path, &figure) == 0 && S_ISREG(figure.st_mode) &&
        stat(invocation->path != NULL ? invocation->path : "/dev/stdout", &report) == 0 &&
        figure.st_dev == report.st_dev && figure.st_ino == report.st_ino) {
        return fail(&invocation->error, ASSAY_BAD_USAGE,
                    "--plot would overwrite '%s', which holds the report; name another folder",
                    path);
    }
    return save_report(invocation, invocation->report, format, path);
}

static assay_status write_folder(Invocation *invocation, const assay_value *figures) {
    const char *folder = invocation->plot;
    if (mkdir(folder, S_IRWXU | S_IRWXG | S_IRWXO) != 0 && errno != EEXIST) {
        return fail(&invocation->error, ASSAY_SYSTEM_ERROR, "cannot make the folder '%s': %s",
                    folder, strerror(errno));
    }
    for (size_t i = 0; i < assay_value_count(figures); i++) {
        const char *name = text_at(assay_value_at(figures, i), "name");
        char format[NAME_MAX];
        char path[PATH_MAX + NAME_MAX];
        snprintf(format, sizeof format, "svg:figure=%s", name);
        snprintf(path, sizeof path, "%s/%s.svg", folder, name);
        TRY(write_figure(invocation, format, path));
    }
    return ASSAY_OK;
}

assay_status write_figures(Invocation *invocation) {
    if (invocation->plot == NULL) {
        return ASSAY_OK;
    }
    const assay_value *figures = assay_value_find(assay_report_root(invocation->report), "figures");
    if (assay_value_count(figures) == 0) {
        return fail(&invocation->error, ASSAY_BAD_INPUT,
                    "these results give no figure, so '%s' was not written; leave out --plot",
                    invocation->plot);
    }
    return takes_all_figures(invocation->plot)
               ? write_folder(invocation, figures)
               : write_figure(invocation, format_of(invocation->plot), invocation->plot);
}
