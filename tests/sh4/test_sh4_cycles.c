/* The cycle model against loops that were timed on a Dreamcast, in skmp's sweep (shrike4-rtl). */
#include <string.h>

#include "tests/sh4/stopwatch.h"
#include "tests/support/test.h"

enum {
    TRIPS = 8
};

/* In `body`, `;` parts instructions, and `?` is `first`, `first` + `step` and so on, `kinds` of
 * them in turn, one for each repeat. */
struct loop {
    const char *body;
    unsigned repeats;
    int measured;
    unsigned kinds, first, step;
};

static int issue_all(struct sh4_stopwatch *watch, uint32_t *address, char *texts)
{
    int cycle = 0;

    while (texts && *texts) {
        cycle = sh4_stopwatch_issue(watch, *address, strsep(&texts, ";"));
        assert_true(cycle >= 0);
        *address += 2;
    }
    return cycle;
}

static int go_round(struct sh4_stopwatch *watch, const struct loop *loop)
{
    uint32_t address = 0;
    char ending[] = "dt r0;bf 0";

    for (unsigned repeat = 0; repeat < loop->repeats; repeat++) {
        const unsigned reg = loop->kinds ? loop->first + repeat % loop->kinds * loop->step : 0;
        struct vsk_text texts = {0};

        for (const char *at = loop->body; *at; at++)
            if (*at == '?')
                vsk_text_printf(&texts, "%u", reg);
            else
                vsk_text_add(&texts, at, 1);
        issue_all(watch, &address, texts.data);
        vsk_text_release(&texts);
    }
    return issue_all(watch, &address, ending);
}

#define FADDS_3 "fadd fr15,fr8;fadd fr15,fr9;fadd fr15,fr10"
#define FADDS_4 FADDS_3 ";fadd fr15,fr11"

TEST(every_console_timing_comes_out)
{
    static const struct loop loops[] = {
        {"", 0, 3},
        {"nop", 16, 11},
        {"add r1,r2", 16, 19},
        {"fadd fr1,fr2", 16, 48},
        {"fmul fr1,fr2", 16, 48},
        {"fmac fr0,fr1,fr2", 16, 48},
        {"fdiv fr1,fr2", 16, 192},
        {"fsqrt fr2", 16, 176},
        {"fsrra fr2", 16, 96},
        {"fipr fv0,fv4", 16, 64},
        {"ftrv xmtrx,fv0", 16, 112},
        {"fadd fr0,fr1;fadd fr2,fr3;fadd fr4,fr5;fadd fr6,fr7;fadd fr8,fr9;fadd fr10,fr11;"
         "fadd fr12,fr13;fadd fr14,fr15",
         2, 18},
        {"fdiv fr?,fr?", 16, 160, 16, 0, 1},
        {"fsqrt fr?", 16, 144, 16, 0, 1},
        {"fsrra fr?", 16, 48, 16, 0, 1},
        {"ftrv xmtrx,fv?", 16, 64, 4, 0, 4},
        {"fipr fv0,fv?", 15, 21, 3, 4, 4},
        {"fldi0 fr0;fldi1 fr1", 8, 18},
        {"fsrra fr0;" FADDS_4, 4, 34},
        {"fipr fv0,fv4;" FADDS_3, 4, 22},
        {"fdiv fr1,fr0;" FADDS_4 ";" FADDS_4, 4, 48},
        {"ftrv xmtrx,fv0;fadd fr8,fr9", 8, 57},
        {"ftrv xmtrx,fv0;fadd fr0,fr9", 8, 57},
        {"ftrv xmtrx,fv0;fadd fr1,fr9", 8, 57},
        {"ftrv xmtrx,fv0;fadd fr2,fr9", 8, 58},
        {"ftrv xmtrx,fv0;fadd fr3,fr9", 8, 66},
        {"fipr fv0,fv4;fadd fr8,fr9", 8, 33},
        {"fipr fv0,fv4;fadd fr7,fr9", 8, 42},
        {"fsrra fr0;fadd fr8,fr9", 8, 49},
        {"fsrra fr0;fadd fr0,fr9", 8, 58},
        {"fmul fr1,fr0;fadd fr8,fr9", 8, 25},
        {"fmul fr1,fr0;fadd fr0,fr9", 8, 34},
        {"fdiv fr1,fr0;fadd fr8,fr9", 8, 96},
        {"fdiv fr1,fr0;fadd fr0,fr9", 8, 106},
    };
    unsigned wrong = 0;

    for (size_t i = 0; i < VSK_COUNT(loops); i++) {
        struct sh4_stopwatch watch;
        int ends[TRIPS];

        assert_ok(sh4_stopwatch_start(&watch));
        for (unsigned trip = 0; trip < TRIPS; trip++)
            ends[trip] = go_round(&watch, &loops[i]);
        sh4_stopwatch_release(&watch);

        const int modelled = ends[TRIPS - 1] - ends[TRIPS - 2];

        if (modelled != loops[i].measured) {
            print_error("%s: %d cycles, not %d\n", loops[i].body, modelled, loops[i].measured);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_console_timing_comes_out)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
