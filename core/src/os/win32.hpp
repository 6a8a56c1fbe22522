#pragma once

// <windows.h> without the macros `min`, `max` and `small`, which would reach the other files of a unity build.

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
