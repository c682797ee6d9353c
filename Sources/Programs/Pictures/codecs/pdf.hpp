#pragma once

#include "codecs/codecs.hpp"

namespace pictures {

/// How much of a file tells whether it is a PDF.
constexpr std::size_t pdfOpeningSize = 1024;

bool isPdf(ByteView opening);
bool canDrawPdf();

/// What Poppler's programs wrote, which is no more trusted than the file.
struct PdfDrawing {
  Bytes description;
  Bytes page;
};

/// Runs Poppler's programs, each confined. They are not linked, since Poppler is under the GPL.
PdfDrawing drawPdf(ByteView file, int page, int side);
Decoded decode(const PdfDrawing& drawing);

} // namespace pictures
