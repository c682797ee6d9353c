#include <algorithm>
#include <cmath>
#include <sstream>

#include "evaluation/report.hpp"

namespace pictures {
namespace {

constexpr double left = 84, right = 690, top = 64, bottom = 364;
constexpr double firstThreshold = 0.2, lastThreshold = 0.8;
constexpr const char* decades[] = {"100%", "10%", "1%", "0.1%", "0.01%", "0.001%", "0.0001%"};
constexpr int lastDecade = std::size(decades) - 1;

double across(double threshold) {
  return left + (right - left) * (threshold - firstThreshold) / (lastThreshold - firstThreshold);
}

double down(double share) { return top + (bottom - top) * std::min(1.0, -std::log10(share) / lastDecade); }

struct Drawing {
  std::ostringstream svg;

  void line(double x1, double y1, double x2, double y2, const char* style) {
    svg << "<path d='M" << x1 << " " << y1 << "L" << x2 << " " << y2 << "' " << style << "/>\n";
  }

  template <class... Parts> void label(double x, double y, const char* style, Parts... parts) {
    svg << "<text x='" << x << "' y='" << y << "' " << style << ">";
    (svg << ... << parts) << "</text>\n";
  }

  /// A logarithmic scale has no place for zero, so a line stops where its errors do.
  void curve(const Trial& trial, Rate OperatingPoint::*which, const char* style) {
    svg << "<polyline fill='none' stroke-width='2.5' stroke-linejoin='round' " << style << " points='";
    for (const OperatingPoint& point : trial.curve)
      if (point.threshold >= firstThreshold && point.threshold <= lastThreshold && (point.*which).errors > 0)
        svg << across(point.threshold) << "," << down((point.*which).share()) << " ";
    svg << "'/>\n";
  }
};

} // namespace

std::string chart(const Trial& trial) {
  Drawing drawing;
  drawing.svg << "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 720 420' width='720' height='420' "
                 "font-family='sans-serif' font-size='13' fill='#222'>\n"
                 "<title>False accepts and false rejects, by threshold</title>\n"
                 "<rect width='720' height='420' fill='#fff'/>\n";
  for (int decade = 0; decade <= lastDecade; ++decade) {
    const double y = down(std::pow(10, -decade));
    drawing.line(left, y, right, y, "stroke='#ddd'");
    drawing.label(left - 8, y + 4, "text-anchor='end'", decades[decade]);
  }
  for (int tenths = 2; tenths <= 8; ++tenths) {
    const double x = across(tenths / 10.0);
    drawing.line(x, top, x, bottom, "stroke='#ddd'");
    drawing.label(x, bottom + 20, "text-anchor='middle'", tenths / 10.0);
  }
  drawing.label((left + right) / 2, bottom + 44, "text-anchor='middle'",
                "Threshold: the greatest distance that is accepted");

  const auto& [threshold, accepts, rejects] = trial.chosen;
  if (threshold >= firstThreshold && threshold <= lastThreshold)
    drawing.line(across(threshold), top, across(threshold), bottom, "stroke='#222' stroke-dasharray='2 3'");
  const char *acceptStyle = "stroke='#b3261e'", *rejectStyle = "stroke='#1a5fb4' stroke-dasharray='7 4'";
  drawing.curve(trial, &OperatingPoint::falseAccepts, acceptStyle);
  drawing.curve(trial, &OperatingPoint::falseRejects, rejectStyle);
  drawing.line(left, 20, left + 29, 20, (std::string("stroke-width='2.5' ") + acceptStyle).c_str());
  drawing.line(left, 42, left + 29, 42, (std::string("stroke-width='2.5' ") + rejectStyle).c_str());
  drawing.label(left + 38, 24, "", "False accepts. At ", threshold, ": ", accepts.errors, " in ",
                accepts.pairs, " pairs of two people");
  drawing.label(left + 38, 46, "", "False rejects. At ", threshold, ": ", rejects.errors, " in ",
                rejects.pairs, " pairs of one person");
  return drawing.svg.str() + "</svg>\n";
}

} // namespace pictures
