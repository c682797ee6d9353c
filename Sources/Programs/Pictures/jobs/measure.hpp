#pragma once

#include "codecs/codecs.hpp"
#include "faces/models.hpp"
#include "faces/search.hpp"
#include "json.hpp"

namespace pictures {

/// Without `models`, faces are not looked for.
void addMeasures(Json& answer, Decoded decoded, const Subject& subject, const FaceModels* models,
                 bool readsMrz);

} // namespace pictures
