import Basics
import CZXing

/// PDF417, Code 128 and Code 39, as ZXing reads them.
package enum Barcode {
  private static let longestText = 256

  /// Nil if none can be read. Its bars must be within a few degrees of upright.
  package static func text(in picture: Grey) -> String? {
    var text = Bytes(repeating: 0, count: longestText)
    let length = zxing_read(picture.pixels, Int32(picture.width), Int32(picture.height), &text, longestText)
    return length > 0 ? text.prefix(length).text : nil
  }
}
