import Basics
import Codecs
import Imaging
import Jobs
import Quality

/// A picture file or a chip's DG2, through to its measures of quality. The decoders' libraries are not instrumented,
/// so it is our own code that guides the search.
func fuzzPicture(_ input: Bytes) {
  var limits = Limits()
  limits.megapixels = 1
  guard let decoded = try? Source(picture: input, side: 16, limits: limits).decoded else { return }
  precondition(decoded.width * decoded.height <= 1_000_000, "a picture over the limit must be refused")
  let picture = decoded.picture.fitted(within: 32)
  let quality = Quality(ofScene: picture)
  let shares = [quality.sharpness, quality.glare, quality.brightness]
  precondition(shares.allSatisfy { $0 >= 0 && $0 <= 1 }, "the daemon refuses any other measure")
}

func fuzzPictureRequest(_ input: Bytes) {
  guard case .convert(_, let conversion) = try? Request(line: input) else { return }
  let result = conversion.apply(to: Picture(width: 40, height: 30, level: 128))
  precondition(result.pixels.first == 128, "a conversion must show the picture")
}

/// What `pdfinfo` wrote, then what `pdftoppm` did.
func fuzzPDFDrawing(_ input: Bytes) {
  let parts = input.parts(2)
  _ = PDFDrawing.isPDF(opening: input)
  _ = try? Source(PDFDrawing(description: parts[0], page: parts[1]))
}
