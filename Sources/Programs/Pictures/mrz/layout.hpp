#pragma once

#include <string_view>

namespace pictures::mrz {

// A zone's text is its lines end to end: 90 characters for TD1, 72 for TD2 and MRV-B, 88 for TD3 and MRV-A.

/// How many lines of this length make a zone, or 0.
int linesOfLength(int length);

/// The characters that ICAO 9303 allows at a position of a zone of `size` characters.
std::string_view allowedAt(int size, int position, bool isVisa);

/// Whether a check digit covers the position, or stands there.
bool isGuarded(int size, int position, bool isVisa);

/// Whether the position is among the fillers that end a name or optional data. A "?" in `text` is unknown.
bool isPadding(std::string_view text, int position, bool isVisa);

bool checkDigitsHold(std::string_view text);

} // namespace pictures::mrz
