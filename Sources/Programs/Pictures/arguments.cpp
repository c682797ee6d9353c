#include "arguments.hpp"

#include <charconv>
#include <cmath>
#include <sstream>
#include <stdexcept>

namespace pictures {

Arguments::Arguments(std::span<char*> words) {
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string word = words[index];
    const std::size_t equals = word.find('=');
    if (!word.starts_with("--")) {
      operands.push_back(word);
    } else if (word == "--json" || word == "--mrz" || word == "--help" || word == "--version") {
      options[word] = "yes";
    } else {
      const std::string name = word.substr(0, equals);
      options[name] = equals != word.npos      ? word.substr(equals + 1)
                      : ++index < words.size() ? words[index]
                                               : "";
      if (options[name].empty()) throw std::runtime_error(name + " needs a value");
    }
  }
}

std::string Arguments::operand(const std::string& name) {
  if (operands.empty()) throw std::runtime_error(name + " is missing; see --help");
  std::string first = operands.front();
  operands.erase(operands.begin());
  return first;
}

bool Arguments::flag(const std::string& name) { return options.erase(name) > 0; }

std::string Arguments::text(const std::string& name) {
  const auto option = options.extract(name);
  return option ? option.mapped() : "";
}

double Arguments::number(const std::string& name, double least, double most, double usual) {
  const std::string given = text(name);
  if (given.empty()) return usual;
  double value = 0;
  const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), value);
  if (error == std::errc() && *end == 0 && value >= least && value <= most) return value;
  std::ostringstream complaint;
  complaint << name << " must be a number from " << least << " to " << most;
  throw std::runtime_error(complaint.str());
}

int Arguments::whole(const std::string& name, int least, int most, int usual) {
  const double value = number(name, least, most, usual);
  if (value != std::floor(value)) throw std::runtime_error(name + " must be a whole number");
  return static_cast<int>(value);
}

void Arguments::finish() const {
  if (!options.empty())
    throw std::runtime_error(options.begin()->first + " is not an option of this command");
  if (!operands.empty()) throw std::runtime_error(operands.front() + " was not expected; see --help");
}

} // namespace pictures
