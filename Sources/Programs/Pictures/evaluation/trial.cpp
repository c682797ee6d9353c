#include "evaluation/trial.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

namespace pictures {
namespace {

constexpr int steps = 100;

/// The pairs of pictures, for each pair of people or each person.
using Tally = std::map<std::pair<int, int>, Rate>;

double distance(const Sample& one, const Sample& other) {
  if (!one.descriptor || !other.descriptor) return INFINITY;
  const auto squaredGap = [](double left, double right) { return (left - right) * (left - right); };
  return std::sqrt(std::transform_reduce(one.descriptor->begin(), one.descriptor->end(),
                                         other.descriptor->begin(), 0.0, std::plus(), squaredGap));
}

/// Clopper and Pearson's bound: the rate at which so few errors would be seen one time in twenty.
double exactBound(long errors, long tries) {
  const auto chanceOfSoFew = [=](double rate) {
    double chance = 0;
    for (long seen = 0; seen <= errors; ++seen)
      chance += std::exp(std::lgamma(tries + 1) - std::lgamma(seen + 1) - std::lgamma(tries - seen + 1) +
                         seen * std::log(rate) + (tries - seen) * std::log1p(-rate));
    return chance;
  };
  double low = 0, high = 1;
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (low + high) / 2;
    (chanceOfSoFew(middle) > 0.05 ? low : high) = middle;
  }
  return high;
}

Rate total(const Tally& tally) {
  Rate sum;
  for (const auto& [pair, rate] : tally) sum = {sum.errors + rate.errors, sum.pairs + rate.pairs};
  return sum;
}

/// Pairs that share a person are not independent, so it is people who are drawn again, with replacement.
/// That says too little when errors are few, so the bound is never below the exact one, with each person or
/// pair of people counted as one try.
double upperBound(const Tally& tally, int people) {
  const std::vector<Tally::value_type> groups(tally.begin(), tally.end());
  std::mt19937 random;
  std::vector<double> shares;
  while (shares.size() < 1000) {
    std::vector<long> draws(people);
    for (int draw = 0; draw < people; ++draw) ++draws[random() % people];
    Rate drawn;
    for (const auto& [pair, rate] : groups) {
      const long weight = draws[pair.first] * (pair.first == pair.second ? 1 : draws[pair.second]);
      drawn.errors += weight * rate.errors;
      drawn.pairs += weight * rate.pairs;
    }
    if (drawn.pairs > 0) shares.push_back(drawn.share());
  }
  std::ranges::sort(shares);
  const long tries = std::ssize(groups), errors = std::lround(std::ceil(total(tally).share() * tries));
  return std::max(shares[shares.size() * 95 / 100], exactBound(errors, tries));
}

} // namespace

Trial compare(const Population& population, double threshold) {
  Tally genuine, impostor;
  // How many pairs each step of the curve is the first to accept.
  std::vector<long> genuineFrom(steps + 2), impostorFrom(steps + 2);
  for (auto one = population.samples.begin(); one != population.samples.end(); ++one) {
    for (auto other = one + 1; other != population.samples.end(); ++other) {
      if (population.hasDocuments && one->isDocument == other->isDocument) continue;
      const double apart = distance(*one, *other);
      const bool isGenuine = one->person == other->person;
      if (!isGenuine && std::isinf(apart)) continue;
      Rate& rate = (isGenuine ? genuine : impostor)[{one->person, other->person}];
      ++rate.pairs;
      rate.errors += isGenuine != (apart <= threshold);
      const auto step = static_cast<std::size_t>(std::min<double>(steps + 1, std::ceil(apart * steps)));
      ++(isGenuine ? genuineFrom : impostorFrom)[step];
    }
  }
  if (genuine.empty())
    throw std::runtime_error(population.hasDocuments ? "nobody has both a document and another picture"
                                                     : "nobody has two pictures");
  if (impostor.empty()) throw std::runtime_error("faces were found for fewer than two people");

  Trial trial{{threshold, total(impostor), total(genuine)},
              upperBound(impostor, population.people),
              upperBound(genuine, population.people),
              {}};
  const long genuinePairs = trial.chosen.falseRejects.pairs;
  OperatingPoint point{0, {0, trial.chosen.falseAccepts.pairs}, {genuinePairs, genuinePairs}};
  for (int step = 0; step <= steps; ++step) {
    point.threshold = static_cast<double>(step) / steps;
    point.falseAccepts.errors += impostorFrom[step];
    point.falseRejects.errors -= genuineFrom[step];
    trial.curve.push_back(point);
  }
  return trial;
}

} // namespace pictures
