// Boost.JSON's strict parser, behind a C interface. It builds nothing: it tells a listener what it reads.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Swift sees a closed enum as one of its own, whose cases lose the prefix.
typedef enum __attribute__((enum_extensibility(closed))) {
  JSONEventNull,
  JSONEventTrue,
  JSONEventFalse,
  // `number` is its value.
  JSONEventInteger,
  // These three have UTF-8 in `text`, and its size in `number`. A real is given as it was written.
  JSONEventReal,
  JSONEventString,
  JSONEventKey,
  JSONEventObjectStart,
  // These two follow their contents, and `number` counts those.
  JSONEventObjectEnd,
  JSONEventArrayEnd,
} JSONEvent;

typedef enum __attribute__((enum_extensibility(closed))) {
  JSONEndingComplete,
  JSONEndingStopped,
  JSONEndingTooSoon,
  JSONEndingTrailingText,
  JSONEndingTooDeep,
  JSONEndingHugeExponent,
  JSONEndingWrongSyntax,
} JSONEnding;

// Returns false to stop the parser.
typedef bool (*JSONListener)(void* context, JSONEvent event, const uint8_t* text, int64_t number);

// `read` receives the number of bytes that came before the end or the fault.
JSONEnding json_parse(const uint8_t* text, size_t size, size_t most_depth, JSONListener listener,
                      void* context, size_t* read);

#ifdef __cplusplus
}
#endif
