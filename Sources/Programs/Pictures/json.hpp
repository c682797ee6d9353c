#pragma once

#include <concepts>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct json_t;

namespace pictures {

/// A counted reference to one of Jansson's values. A missing field reads as null.
class Json {
public:
  using Field = std::pair<const char*, Json>;

  Json();
  // These convert unasked, so that an object reads as it is written.
  Json(bool flag);
  Json(long number);
  Json(std::integral auto number) : Json(static_cast<long>(number)) {}
  Json(double number);
  Json(const char* text);
  Json(const std::string& text) : Json(text.c_str()) {}
  Json(const std::vector<Json>& items);

  static Json object(std::initializer_list<Field> fields);
  /// Null if the text is not JSON.
  static Json parse(std::string_view text);

  void set(const char* name, const Json& field);
  Json operator[](const char* name) const;

  bool isNull() const;
  bool isTrue() const;
  bool isFalse() const;
  bool isInteger() const;
  /// 0, or empty, for a value of another type.
  double number() const;
  std::string text() const;
  std::vector<Json> items() const;

  /// With its newline.
  std::string line() const;

private:
  static Json owning(json_t* made);
  std::shared_ptr<json_t> value;
};

} // namespace pictures
