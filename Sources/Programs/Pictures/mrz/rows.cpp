#include "mrz/rows.hpp"

#include <algorithm>
#include <span>

namespace pictures::mrz {
namespace {

constexpr int fewestBlobs = 8;
/// A longer row is a pattern, such as a tablecloth's.
constexpr int mostPlaces = 52;

class Neighbourhood {
public:
  Neighbourhood(const std::vector<Blob>& all, int width, int height)
      : blobs(all), columns(width / side + 1), rows(height / side + 1), heads(columns * rows, -1) {
    for (const Blob& blob : blobs) {
      int& head = heads[square(blob.centre.y, rows) * columns + square(blob.centre.x, columns)];
      links.push_back(head);
      head = static_cast<int>(links.size()) - 1;
    }
  }

  template <class Visit> void within(float radius, Point place, Visit visit) const {
    for (int y = square(place.y - radius, rows); y <= square(place.y + radius, rows); ++y) {
      for (int x = square(place.x - radius, columns); x <= square(place.x + radius, columns); ++x) {
        for (int index = heads[y * columns + x]; index >= 0; index = links[index]) {
          const Point offset = blobs[index].centre - place;
          if (offset.dot(offset) <= radius * radius) visit(index);
        }
      }
    }
  }

  const std::vector<Blob>& blobs;

private:
  static constexpr int side = 16;
  static int square(float at, int count) { return std::clamp(static_cast<int>(at) / side, 0, count - 1); }

  int columns, rows;
  std::vector<int> heads, links;
};

struct Link {
  int place, blob;
};
using Chain = std::vector<Link>;

/// An OCR-B character is about as high as its cell is wide.
bool suits(const Blob& blob, float pitch) {
  return blob.diameter > 0.6f * pitch && blob.diameter < 1.7f * pitch;
}

/// Adds the next blob on the straight line through the last few, which lets a chain follow a bent page.
bool extend(Chain& chain, const Neighbourhood& near) {
  const auto recent = std::span(chain).last(std::min<std::size_t>(chain.size(), 10));
  Point middle, step;
  float middlePlace = 0, spread = 0;
  for (const Link& link : recent) {
    middle = middle + near.blobs[link.blob].centre * (1.0f / recent.size());
    middlePlace += static_cast<float>(link.place) / recent.size();
  }
  for (const Link& link : recent) {
    step = step + (near.blobs[link.blob].centre - middle) * (link.place - middlePlace);
    spread += (link.place - middlePlace) * (link.place - middlePlace);
  }
  step = step * (1 / spread);
  const int last = chain.back().place, longestGap = std::min<int>(chain.size() / 3, 5);
  for (int place = last + 1; place <= last + 1 + longestGap; ++place) {
    const Point expected = middle + step * (place - middlePlace);
    int found = -1;
    near.within(0.27f * step.length(), expected, [&](int index) {
      if (suits(near.blobs[index], step.length())) found = index;
    });
    if (found < 0) continue;
    chain.push_back({place, found});
    return true;
  }
  return false;
}

Chain grown(int first, int second, const Neighbourhood& near) {
  Chain chain{{0, first}, {1, second}};
  for (int end = 0; end < 2; ++end) {
    while (chain.back().place - chain.front().place < mostPlaces && extend(chain, near)) {
    }
    std::reverse(chain.begin(), chain.end());
    for (Link& link : chain) link.place = -link.place;
  }
  return chain;
}

} // namespace

std::vector<Row> findRows(const std::vector<Blob>& blobs, int width, int height) {
  const Neighbourhood near(blobs, width, height);
  std::vector<bool> taken(blobs.size());
  std::vector<Row> rows;
  for (int first = 0; first < std::ssize(blobs); ++first) {
    near.within(1.5f * blobs[first].diameter, blobs[first].centre, [&](int second) {
      if (second <= first || taken[first] || taken[second]) return;
      const float pitch = (blobs[second].centre - blobs[first].centre).length();
      if (!suits(blobs[first], pitch) || !suits(blobs[second], pitch)) return;
      const Chain chain = grown(first, second, near);
      const int places = chain.back().place - chain.front().place + 1;
      if (std::ssize(chain) < std::max(fewestBlobs, places * 6 / 10)) return;
      Row row(places);
      for (const Link& link : chain) {
        taken[link.blob] = true;
        row[link.place - chain.front().place] = blobs[link.blob].centre;
      }
      if (places <= mostPlaces) rows.push_back(std::move(row));
    });
  }
  return rows;
}

} // namespace pictures::mrz
