/* Following one vertex, and running geometry shaders. Include <vskit.h>, not this file. */
#ifndef VSKIT_DEBUG_H
#define VSKIT_DEBUG_H

#include "vskit/shader.h"

#endif
