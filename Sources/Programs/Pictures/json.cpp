#include "json.hpp"

#include <cmath>
#include <jansson.h>

namespace pictures {

Json Json::owning(json_t* made) {
  Json result;
  if (made) result.value.reset(made, json_decref);
  return result;
}

Json::Json() : value(json_null(), json_decref) {}
Json::Json(bool flag) : Json(owning(json_boolean(flag))) {}
Json::Json(long number) : Json(owning(json_integer(number))) {}
Json::Json(double number) : Json(owning(json_real(std::round(number * 1e6) / 1e6))) {}
Json::Json(const char* text) : Json(owning(json_string(text))) {}

Json::Json(const std::vector<Json>& items) : Json(owning(json_array())) {
  for (const Json& item : items) json_array_append(value.get(), item.value.get());
}

Json Json::object(std::initializer_list<Field> fields) {
  Json result = owning(json_object());
  for (const auto& [name, field] : fields) result.set(name, field);
  return result;
}

Json Json::parse(std::string_view text) {
  return owning(json_loadb(text.data(), text.size(), JSON_REJECT_DUPLICATES, nullptr));
}

void Json::set(const char* name, const Json& field) { json_object_set(value.get(), name, field.value.get()); }

Json Json::operator[](const char* name) const {
  return owning(json_incref(json_object_get(value.get(), name)));
}

bool Json::isNull() const { return json_is_null(value.get()); }
bool Json::isTrue() const { return json_is_true(value.get()); }
bool Json::isFalse() const { return json_is_false(value.get()); }
bool Json::isInteger() const { return json_is_integer(value.get()); }
double Json::number() const { return json_number_value(value.get()); }
std::string Json::text() const { return json_is_string(value.get()) ? json_string_value(value.get()) : ""; }

std::vector<Json> Json::items() const {
  std::vector<Json> all(json_array_size(value.get()));
  for (std::size_t index = 0; index < all.size(); ++index)
    all[index] = owning(json_incref(json_array_get(value.get(), index)));
  return all;
}

std::string Json::line() const {
  constexpr std::size_t flags = JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(10);
  std::string written(json_dumpb(value.get(), nullptr, 0, flags), ' ');
  json_dumpb(value.get(), written.data(), written.size(), flags);
  return written + "\n";
}

} // namespace pictures
