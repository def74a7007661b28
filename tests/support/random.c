#include "tests/support/random.h"

unsigned random_below(struct random *random, unsigned bound)
{
    random->state = random->state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)((random->state >> 32) * bound >> 32);
}
