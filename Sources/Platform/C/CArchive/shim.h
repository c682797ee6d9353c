#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

// Swift imports neither macro.
static const int CHARACTER_SET_MASK = LC_CTYPE_MASK;
static const unsigned REGULAR_FILE = AE_IFREG;
