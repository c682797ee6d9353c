#include "mrz/layout.hpp"

#include <string>

namespace pictures::mrz {
namespace {

// a: a letter or a filler. n: the same, in the name. k: the kind of document. s: the sex. x: anything.
// Under a check digit, N: a digit or a filler. D: a digit. X: anything. O: the same, in optional data.
constexpr std::string_view td1 = "kxaaaXXXXXXXXXNOOOOOOOOOOOOOOO"
                                 "NNNNNNNsNNNNNNNaaaOOOOOOOOOOOD"
                                 "nnnnnnnnnnnnnnnnnnnnnnnnnnnnnn";
constexpr std::string_view td2 = "kxaaannnnnnnnnnnnnnnnnnnnnnnnnnnnnnn"
                                 "XXXXXXXXXNaaaNNNNNNNsNNNNNNNOOOOOOOD";
constexpr std::string_view td3 = "kxaaannnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn"
                                 "XXXXXXXXXNaaaNNNNNNNsNNNNNNNOOOOOOOOOOOOOOND";

char classAt(int size, int position, bool isVisa) {
  if (size == 90) return td1[position];
  if (isVisa && position >= size / 2 + 28) return 'x';
  return (size == 72 ? td2 : td3)[position];
}

char checkDigit(std::string_view text) {
  constexpr int weights[] = {7, 3, 1};
  int sum = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '<') sum += (text[i] <= '9' ? text[i] - '0' : text[i] - 'A' + 10) * weights[i % 3];
  }
  return static_cast<char>('0' + sum % 10);
}

bool endsWithItsDigit(std::string_view field) {
  return checkDigit(field.substr(0, field.size() - 1)) == field.back();
}

/// On a card, a number of over nine characters goes on in the optional data, with its digit at the end.
bool cardNumberHolds(std::string_view number, std::string_view optional) {
  const std::string_view overflow = optional.substr(0, optional.find('<'));
  if (number.back() != '<' || overflow.empty()) return endsWithItsDigit(number);
  // Issuers differ on whether the filler between the two parts counts.
  return endsWithItsDigit(std::string(number.substr(0, 9)).append(overflow)) ||
         endsWithItsDigit(std::string(number).append(overflow));
}

} // namespace

int linesOfLength(int length) { return length == 30 ? 3 : length == 36 || length == 44 ? 2 : 0; }

std::string_view allowedAt(int size, int position, bool isVisa) {
  switch (classAt(size, position, isVisa)) {
  case 'n':
  case 'a': return "ABCDEFGHIJKLMNOPQRSTUVWXYZ<";
  case 'k': return "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  case 's': return "FMX<";
  case 'N': return "0123456789<";
  case 'D': return "0123456789";
  default: return "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ<";
  }
}

bool isGuarded(int size, int position, bool isVisa) { return classAt(size, position, isVisa) <= 'Z'; }

bool isPadding(std::string_view text, int position, bool isVisa) {
  const int size = static_cast<int>(text.size());
  const char field = classAt(size, position, isVisa);
  if (field != 'n' && field != 'O') return false;
  const auto isBlank = [&](int at) {
    return at < size && classAt(size, at, isVisa) == field && (text[at] == '<' || text[at] == '?');
  };
  int first = position, end = position;
  while (isBlank(first - 1)) --first;
  while (isBlank(end)) ++end;
  if (end < size && classAt(size, end, isVisa) == field) return false;
  // Some issuers put a digit of their own at the very end of the optional data.
  if (field == 'O' && text[end - 1] != '<') return false;
  return text.substr(first, position - first).find("<<<") != text.npos;
}

bool checkDigitsHold(std::string_view text) {
  const bool isTD1 = text.size() == 90;
  const std::string_view second = text.substr(isTD1 ? 30 : text.size() / 2);
  const std::string_view number = isTD1 ? text.substr(5, 10) : second.substr(0, 10);
  const std::string_view birth = second.substr(isTD1 ? 0 : 13, 7), expiry = second.substr(isTD1 ? 8 : 21, 7);
  if (!endsWithItsDigit(birth) || !endsWithItsDigit(expiry)) return false;
  if (!isTD1 && text[0] == 'V') return endsWithItsDigit(number);

  const std::string_view last = isTD1 ? second.substr(18, 12) : second.substr(28);
  std::string composite(isTD1 ? text.substr(5, 25) : number);
  if (!endsWithItsDigit(composite.append(birth).append(expiry).append(last))) return false;
  if (text.size() != 88) return cardNumberHolds(number, isTD1 ? text.substr(15, 15) : last.substr(0, 7));
  const std::string_view optional = last.substr(0, 15);
  return endsWithItsDigit(number) && (endsWithItsDigit(optional) || optional == std::string(15, '<'));
}

} // namespace pictures::mrz
