/* Kernels and cels for the 3DO. Include <vskit.h>, not this file. */
#ifndef VSKIT_3DO_H
#define VSKIT_3DO_H

#include "vskit/time.h"

#endif
