#include "files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "failure.hpp"

namespace pictures {

File::~File() {
  if (number >= 0) close(number);
}

File File::inMemory(ByteView content) {
  File file(checked(memfd_create("picture", MFD_CLOEXEC), "make a file in memory"));
  file.write(content);
  file.rewind();
  return file;
}

std::pair<File, File> File::pipe() {
  int ends[2];
  checked(pipe2(ends, O_CLOEXEC), "make a pipe");
  return {File(ends[0]), File(ends[1])};
}

void File::read(Bytes& bytes, std::size_t total) const {
  std::uint8_t piece[1 << 16];
  while (bytes.size() < total) {
    const auto count = checked(::read(number, piece, std::min(sizeof piece, total - bytes.size())), "read");
    if (count == 0) return;
    bytes.insert(bytes.end(), piece, piece + count);
  }
}

void File::write(ByteView bytes) const {
  while (!bytes.empty()) bytes = bytes.subspan(checked(::write(number, bytes.data(), bytes.size()), "write"));
}

void File::rewind() const { checked(lseek(number, 0, SEEK_SET), "rewind"); }

Bytes readFile(const std::string& path, std::size_t atMost) {
  const File file(checked(open(path.c_str(), O_RDONLY | O_CLOEXEC), "read " + path));
  Bytes bytes;
  try {
    file.read(bytes, atMost);
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot read " + path);
  }
  return bytes;
}

void writeFile(const std::string& path, ByteView content) {
  File(checked(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), "write " + path))
      .write(content);
}

} // namespace pictures
