/* Reads executed SH4 instructions, a hexadecimal address and its text on each line, and prints the
 * cycles that they take on the compiler's model. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/sh4/stopwatch.h"

int main(void)
{
    struct sh4_stopwatch watch;
    char line[128] = "";
    int cycle = sh4_stopwatch_start(&watch) == VSK_OK ? 0 : -1;

    while (cycle >= 0 && fgets(line, sizeof line, stdin)) {
        char *text;
        const uint32_t address = (uint32_t)strtoul(line, &text, 16);

        text[strcspn(text, "\n")] = '\0';
        cycle = sh4_stopwatch_issue(&watch, address, text + strspn(text, " "));
    }
    sh4_stopwatch_release(&watch);
    if (cycle < 0)
        fprintf(stderr, "spec/sh4.xml has no row for %s\n", line);
    else
        printf("%d\n", cycle);
    return cycle < 0;
}
