/* What each diagnostic means. Include <vskit.h>, not this file. */
#ifndef VSKIT_RULES_H
#define VSKIT_RULES_H

#include "vskit/context.h"

#endif
