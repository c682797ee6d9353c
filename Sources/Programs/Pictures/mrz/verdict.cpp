#include "mrz/verdict.hpp"

#include "mrz/layout.hpp"

#include <algorithm>

namespace pictures::mrz {
namespace {

/// Another character stays possible until its misfit is over the best one's by this share. Blur leaves fewer
/// independent pixels to tell them apart, so the share grows with its variance.
constexpr float leastLead = 0.2f, leadForBlur = 0.1f;
/// A character that fits this much worse than its line has something over it.
constexpr float outlierRatio = 4, outlierFloor = 0.05f, worstMisfit = 0.25f;
/// Glare that has taken most of the contrast may have taken a whole stroke, and left an E as a perfect F.
constexpr float leastContrast = 0.3f;
/// Each further spelling that is tried is a further chance for the check digits to hold by luck.
constexpr std::size_t mostSpellings = 16;

/// What the character may be, likeliest first. Empty when it is damaged, and so could be anything.
std::string candidates(const Line& line, const Match& match, std::string_view allowed) {
  const auto misfit = [&](char character) { return match.misfits.at(alphabet.find(character)); };
  std::string ranked(allowed);
  std::sort(ranked.begin(), ranked.end(), [&](char a, char b) { return misfit(a) < misfit(b); });
  const float least = misfit(ranked[0]);
  if (least > std::min(worstMisfit, outlierFloor + outlierRatio * line.misfit)) return {};
  if (match.changes[contrast] < leastContrast * line.contrast) return {};
  const float lead = leastLead + leadForBlur * (line.look.blurX + line.look.blurY) / 2;
  const float limit = least + lead * std::max(least, line.misfit);
  std::erase_if(ranked, [&](char character) { return misfit(character) > limit; });
  return ranked;
}

/// The one spelling whose check digits hold, if there is exactly one.
std::optional<std::string> onlySpelling(const std::vector<std::string>& choices) {
  std::size_t count = 1;
  for (const std::string& choice : choices) count = std::min(count * choice.size(), mostSpellings + 1);
  if (count > mostSpellings) return std::nullopt;
  std::optional<std::string> found;
  for (std::size_t index = 0; index < count; ++index) {
    std::string text;
    std::size_t rest = index;
    for (const std::string& choice : choices) {
      text += choice[rest % choice.size()];
      rest /= choice.size();
    }
    if (!checkDigitsHold(text)) continue;
    if (found) return std::nullopt;
    found = text;
  }
  return found;
}

} // namespace

Reading decide(const std::vector<const Line*>& lines) {
  const int length = static_cast<int>(lines[0]->matches.size()),
            size = length * static_cast<int>(lines.size());
  const char kind = alphabet[lines[0]->matches[0].best];
  // A passport's zone with its last eight columns hidden passes for a card's, and one in ten for a valid one.
  if (kind == 'P' && length == 36) return {};
  const bool isVisa = kind == 'V';
  std::vector<std::string> choices;
  std::string text;
  for (int position = 0; position < size; ++position) {
    const Line& line = *lines[position / length];
    choices.push_back(candidates(line, line.matches[position % length], allowedAt(size, position, isVisa)));
    text += choices.back().size() == 1 ? choices.back()[0] : '?';
  }
  bool isOpenToDigits = true;
  for (int position = 0; position < size; ++position) {
    if (text[position] != '?') continue;
    // A filler has so little ink that a security pattern easily spoils it.
    const Match& match = lines[position / length]->matches[position % length];
    if (alphabet[match.best] == '<' && isPadding(text, position, isVisa)) {
      choices[position] = text[position] = '<';
    } else {
      isOpenToDigits &= isGuarded(size, position, isVisa);
    }
  }
  Reading reading;
  const int doubts = static_cast<int>(std::count(text.begin(), text.end(), '?'));
  if (const auto spelling = isOpenToDigits ? onlySpelling(choices) : std::nullopt) {
    text = *spelling;
    reading.valid = true;
    reading.corrected = doubts;
  }
  reading.certain = reading.valid || doubts == 0;
  for (int start = 0; start < size; start += length) reading.lines.push_back(text.substr(start, length));
  return reading;
}

} // namespace pictures::mrz
