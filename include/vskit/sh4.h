/* Kernels for the Dreamcast's SH4. Include <vskit.h>, not this file. */
#ifndef VSKIT_SH4_H
#define VSKIT_SH4_H

#include "vskit/time.h"

#endif
