// The generated parser reads this before it includes the header.
#define LLHTTP_STRICT_MODE 1
#include "/usr/share/llhttp/llhttp.c"
