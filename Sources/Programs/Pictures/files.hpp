#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "picture.hpp"

namespace pictures {

/// An open file, socket or pipe, closed with its owner.
class File {
public:
  explicit File(int opened = -1) : number(opened) {}
  File(File&& other) noexcept : number(std::exchange(other.number, -1)) {}
  File& operator=(File&& other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~File();

  /// A file that is on no disk, ready to be read from its start.
  static File inMemory(ByteView content = {});
  /// The end to read, then the end to write.
  static std::pair<File, File> pipe();

  int descriptor() const { return number; }
  /// Adds to `bytes` until it holds `total` or the file ends.
  void read(Bytes& bytes, std::size_t total) const;
  void write(ByteView bytes) const;
  void rewind() const;

private:
  int number;
};

Bytes readFile(const std::string& path, std::size_t atMost);
void writeFile(const std::string& path, ByteView content);

inline ByteView bytesOf(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view textOf(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

} // namespace pictures
