/* 512 bits: AVX-512. */
#include "backends/simd/steps.h"

#ifdef __x86_64__
#include <immintrin.h>

#define INTERPRET vsk_simd_interpret_16
#define LANES 16
#define TARGET __attribute__((target("avx512f,avx512dq")))
#define EACH_GROUP(f) f(0), f(4), f(8), f(12)
#define INSERT _mm512_insertf32x4
#define JOIN(rows)                                                                                 \
    INSERT(INSERT(INSERT(_mm512_broadcast_f32x4(rows[0]), rows[1], 1), rows[2], 2), rows[3], 3)
#define SQUARE_ROOT _mm512_sqrt_ps

#include "backends/simd/interpret.h"
#endif
