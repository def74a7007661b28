/* A line on the terminal that shows how far a long run has come. */
#ifndef VSK_CLI_PROGRESS_H
#define VSK_CLI_PROGRESS_H

#include "cli/cli.h"

struct cli_progress {
    bool enabled;
    bool shown;
    double started;
    double updated;
};

/* Seconds, on a clock that only goes forward. */
double cli_now(void);

/* It shows nothing unless standard error is a terminal that `output` does not write to. */
struct cli_progress cli_start_progress(FILE *output);

/* The share done is told from the position in `input`, if that is a file. */
void cli_show_progress(struct cli_progress *progress, size_t vertices, FILE *input);
void cli_end_progress(struct cli_progress *progress);

#endif
