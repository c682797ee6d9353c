#pragma once

#include <stdexcept>
#include <string>
#include <system_error>

namespace pictures {

/// Why a job was not done. `code` is one of the protocol's, and the text never quotes the file.
struct Failure : std::runtime_error {
  Failure(const char* name, const std::string& detail) : std::runtime_error(detail), code(name) {}
  const char* code;
};

inline Failure corrupt(const std::string& type) {
  return {"corrupt", "The " + type + " file is damaged or cut short."};
}

/// For a system call that returns a negative number and sets `errno`.
template <class Result> Result checked(Result result, const std::string& attempt) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot " + attempt);
  return result;
}

} // namespace pictures
