#include "json_events.h"

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>
#include <string>
#include <utility>

namespace {

using boost::json::error;
using boost::json::string_view;
using boost::system::error_code;

struct Handler {
  static constexpr size_t max_object_size = -1, max_array_size = -1, max_key_size = -1, max_string_size = -1;

  JSONListener listener;
  void* context;
  // A text with escapes comes in several parts.
  std::string parts;

  bool tell(JSONEvent event, int64_t number, error_code& fault, const char* text = nullptr) {
    if (listener(context, event, reinterpret_cast<const uint8_t*>(text), number)) return true;
    fault = error::input_error;
    return false;
  }

  bool keep(string_view part) {
    parts.append(part.data(), part.size());
    return true;
  }

  bool tell_text(JSONEvent event, string_view last, error_code& fault) {
    if (parts.empty()) return tell(event, last.size(), fault, last.data());
    keep(last);
    const std::string whole = std::exchange(parts, {});
    return tell(event, whole.size(), fault, whole.data());
  }

  bool on_null(error_code& fault) { return tell(JSONEventNull, 0, fault); }
  bool on_bool(bool value, error_code& fault) {
    return tell(value ? JSONEventTrue : JSONEventFalse, 0, fault);
  }

  bool on_number_part(string_view part, error_code&) { return keep(part); }
  bool on_int64(int64_t value, string_view, error_code& fault) {
    parts.clear();
    return tell(JSONEventInteger, value, fault);
  }
  // Too large for a signed integer.
  bool on_uint64(uint64_t, string_view last, error_code& fault) {
    return tell_text(JSONEventReal, last, fault);
  }
  // The value that Boost works out may be wrong in its last digit.
  bool on_double(double, string_view last, error_code& fault) {
    return tell_text(JSONEventReal, last, fault);
  }

  bool on_string_part(string_view part, size_t, error_code&) { return keep(part); }
  bool on_string(string_view last, size_t, error_code& fault) {
    return tell_text(JSONEventString, last, fault);
  }
  bool on_key_part(string_view part, size_t, error_code&) { return keep(part); }
  bool on_key(string_view last, size_t, error_code& fault) { return tell_text(JSONEventKey, last, fault); }

  bool on_object_begin(error_code& fault) { return tell(JSONEventObjectStart, 0, fault); }
  bool on_object_end(size_t count, error_code& fault) { return tell(JSONEventObjectEnd, count, fault); }
  bool on_array_begin(error_code&) { return true; }
  bool on_array_end(size_t count, error_code& fault) { return tell(JSONEventArrayEnd, count, fault); }

  bool on_document_begin(error_code&) { return true; }
  bool on_document_end(error_code&) { return true; }
  // Comments are not allowed, so these are never called.
  bool on_comment_part(string_view, error_code&) { return true; }
  bool on_comment(string_view, error_code&) { return true; }
};

} // namespace

JSONEnding json_parse(const uint8_t* text, size_t size, size_t most_depth, JSONListener listener,
                      void* context, size_t* read) {
  boost::json::parse_options options;
  options.max_depth = most_depth;
  boost::json::basic_parser<Handler> parser(options, Handler{listener, context, {}});
  error_code fault;
  *read = parser.write_some(false, reinterpret_cast<const char*>(text), size, fault);
  if (!fault) return *read == size ? JSONEndingComplete : JSONEndingTrailingText;
  if (fault == error::input_error) return JSONEndingStopped;
  if (fault == error::incomplete) return JSONEndingTooSoon;
  if (fault == error::exponent_overflow) return JSONEndingHugeExponent;
  return fault == error::too_deep ? JSONEndingTooDeep : JSONEndingWrongSyntax;
}
