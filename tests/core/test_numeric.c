#include "core/numeric.h"
#include "core/status.h"
#include "tests/support/test.h"

TEST(float24_encodes_by_truncation)
{
    static const struct {
        float value;
        uint32_t pattern;
    } cases[] = {
        {0, 0x000000},         {-0.0f, 0x800000},
        {-1e-30f, 0x800000},   {0x1.8p-63f, 0x00c000},
        {0x1p-62f, 0x010000},  {0.1f, 0x3b9999},
        {0.5f, 0x3e0000},      {1, 0x3f0000},
        {2, 0x400000},         {0x1.ffffp63f, 0x7effff},
        {3e19f, 0x7f0000},     {0x1p65f, 0x7f0000},
        {-INFINITY, 0xff0000}, {NAN, 0x7f8000},
    };

    for (size_t i = 0; i < VSK_COUNT(cases); i++)
        assert_int_equal(vsk_float24_encode(cases[i].value), cases[i].pattern);
}

TEST(float24_encoding_undoes_decoding)
{
    for (uint32_t pattern = 0; pattern < 1 << 24; pattern += 97)
        assert_int_equal(vsk_float24_encode(vsk_float24_decode(pattern)), pattern);
}

TEST(float24_results_are_cut_and_flushed)
{
    assert_true(vsk_same_float(vsk_float24_cut(0x1.0001fep0f), 0x1.0001p0f));
    assert_true(vsk_same_float(vsk_float24_cut(-0x1p-63f), 0));
    assert_true(vsk_same_float(vsk_float24_cut(-0x1p64f), -INFINITY));
}

TEST(fixed_point_rounds_and_saturates)
{
    assert_int_equal(vsk_fixed_encode(1.5), 0x18000);
    assert_int_equal(vsk_fixed_encode(-0x1.8p-17), -1);
    assert_int_equal(vsk_fixed_encode(40000), INT32_MAX);
    assert_int_equal(vsk_fixed_encode(-INFINITY), INT32_MIN);
    assert_int_equal(vsk_fixed_encode(NAN), 0);
}

TEST(ex2_and_lg2_are_good_to_17_bits)
{
    for (int step = -126000; step < 127000; step += 7) {
        const float x = (float)step / 1000;
        const float power = exp2f(x);

        assert_true(fabs(vsk_ex2(x) / exp2((double)x) - 1) < 0x1p-17);
        assert_true(fabs(vsk_lg2(power) - log2((double)power)) <= 0x1p-17 * fabsf(x));
    }
}

TEST(ex2_and_lg2_have_the_measured_special_values)
{
    assert_true(vsk_same_float(vsk_ex2(-INFINITY), 0));
    assert_true(vsk_same_float(vsk_ex2(INFINITY), INFINITY));
    assert_true(vsk_same_float(vsk_ex2(3), 8));
    assert_true(vsk_same_float(vsk_lg2(0), -INFINITY));
    assert_true(vsk_same_float(vsk_lg2(0.25f), -2));
    assert_true(isnan(vsk_lg2(-1)) && isnan(vsk_lg2(NAN)) && isnan(vsk_ex2(NAN)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(float24_encodes_by_truncation),
        cmocka_unit_test(float24_encoding_undoes_decoding),
        cmocka_unit_test(float24_results_are_cut_and_flushed),
        cmocka_unit_test(fixed_point_rounds_and_saturates),
        cmocka_unit_test(ex2_and_lg2_are_good_to_17_bits),
        cmocka_unit_test(ex2_and_lg2_have_the_measured_special_values),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
