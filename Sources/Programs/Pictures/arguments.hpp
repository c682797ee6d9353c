#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

namespace pictures {

/// A command's words. Each is taken once, and `finish` refuses what is left.
class Arguments {
public:
  explicit Arguments(std::span<char*> words);

  std::string operand(const std::string& name);
  bool flag(const std::string& name);
  /// Empty if it is not given.
  std::string text(const std::string& name);
  double number(const std::string& name, double least, double most, double usual);
  int whole(const std::string& name, int least, int most, int usual);
  void finish() const;

private:
  std::vector<std::string> operands;
  std::map<std::string, std::string> options;
};

} // namespace pictures
