// Debian 12 has no llhttp library. It ships the C source in node-llhttp, and this target compiles that copy.
// Without strict mode, llhttp 8 lets any byte stand for the LF after a CR, by which a request can be smuggled.
#define LLHTTP_STRICT_MODE 1
#include "/usr/share/include/llhttp/llhttp.h"
