#include "evaluation/report.hpp"

#include <filesystem>
#include <iomanip>
#include <sstream>

#include "files.hpp"

namespace pictures {
namespace {

std::string percent(double share) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(share > 0 && share < 0.01 ? 4 : 2) << 100 * share << "%";
  return text.str();
}

/// The widest threshold with at most one false accept in 10,000.
const OperatingPoint* widestSafe(const Trial& trial) {
  const OperatingPoint* widest = nullptr;
  for (const OperatingPoint& point : trial.curve)
    if (point.falseAccepts.errors * 10'000 <= point.falseAccepts.pairs) widest = &point;
  return widest;
}

Json asJson(const OperatingPoint& point) {
  return Json::object({{"threshold", point.threshold},
                       {"false_accepts", point.falseAccepts.errors},
                       {"false_rejects", point.falseRejects.errors}});
}

} // namespace

std::string reportAsText(const Population& population, const Trial& trial) {
  const auto& [threshold, accepts, rejects] = trial.chosen;
  std::ostringstream text;
  for (const Sample& sample : population.samples)
    if (!sample.descriptor) text << sample.path << ": " << sample.trouble << "\n";
  text << population.samples.size() << " pictures of " << population.people << " people, compared "
       << (population.hasDocuments ? "document against selfie" : "each with each") << ".\n\n"
       << "threshold        false accepts        false rejects\n";
  for (std::size_t step = 30; step <= 70; step += 5) {
    text << std::fixed << std::setprecision(2) << std::setw(9) << trial.curve[step].threshold;
    for (const Rate& rate : {trial.curve[step].falseAccepts, trial.curve[step].falseRejects})
      text << std::setw(11) << rate.errors << std::setw(10) << percent(rate.share());
    text << "\n";
  }
  const auto sentence = [&](const char* name, const Rate& rate, double bound) {
    text << "  " << name << ": " << rate.errors << " in " << rate.pairs << " pairs, " << percent(rate.share())
         << "; under " << percent(bound) << " with 95% confidence\n";
  };
  text << "\nAt " << std::defaultfloat << std::setprecision(4) << threshold << ":\n";
  sentence("false accepts", accepts, trial.falseAcceptBound);
  sentence("false rejects", rejects, trial.falseRejectBound);

  const OperatingPoint* widest = widestSafe(trial);
  // It takes 30,000 pairs of people: more pictures of the same ones add little.
  if (population.people < 250)
    text << "Showing 1 false accept in 10,000 takes at least 250 people.\n";
  else if (!widest)
    text << "No threshold gives 1 false accept in 10,000. Is one picture filed under two people?\n";
  else
    text << "The widest threshold with at most 1 false accept in 10,000 is " << widest->threshold
         << ", which rejects " << percent(widest->falseRejects.share()) << ".\n";
  return text.str();
}

Json reportAsJson(const Population& population, const Trial& trial) {
  std::vector<Json> unusable, curve;
  for (const Sample& sample : population.samples)
    if (!sample.descriptor)
      unusable.push_back(Json::object({{"path", sample.path}, {"reason", sample.trouble}}));
  for (const OperatingPoint& point : trial.curve) curve.push_back(asJson(point));
  Json report = asJson(trial.chosen);
  report.set("people", population.people);
  report.set("pictures", population.samples.size());
  report.set("genuine_pairs", trial.chosen.falseRejects.pairs);
  report.set("impostor_pairs", trial.chosen.falseAccepts.pairs);
  report.set("false_accept_bound", trial.falseAcceptBound);
  report.set("false_reject_bound", trial.falseRejectBound);
  report.set("unusable", unusable);
  report.set("curve", curve);
  return report;
}

void writeCurves(const Trial& trial, const std::string& folder) {
  // As French Excel opens it: a byte order mark, semicolons and a decimal comma.
  std::ostringstream table;
  table << "\xEF\xBB\xBFthreshold;false_accepts;impostor_pairs;false_rejects;genuine_pairs\r\n";
  for (std::size_t step = 0; step < trial.curve.size(); ++step) {
    table << step / 100 << "," << step / 10 % 10 << step % 10;
    for (const Rate& rate : {trial.curve[step].falseAccepts, trial.curve[step].falseRejects})
      table << ";" << rate.errors << ";" << rate.pairs;
    table << "\r\n";
  }
  std::filesystem::create_directories(folder);
  writeFile(folder + "/curve.csv", bytesOf(table.str()));
  writeFile(folder + "/curve.svg", bytesOf(chart(trial)));
}

} // namespace pictures
