import Basics
import Codecs
import JSON

/// The picture that a request's file holds.
package struct Source {
  package let decoded: Decoded
  /// Only a PDF has them.
  var pages: Int?

  /// What every answer about it starts with.
  var head: JSON {
    let source: JSON = ["type": decoded.format.mediaType, "width": decoded.width, "height": decoded.height]
    return ["ok": true, "source": source, "pages": pages]
  }
}

extension Source {
  /// A picture file, or a chip's DG2.
  package init(picture file: Bytes, side: Int, limits: Limits) throws {
    let isDataGroup = file.starts(with: [0x75, 0x82]) || file.starts(with: [0x75, 0x83])
    let decoder = PictureDecoder(side: side, megapixels: limits.megapixels)
    self.init(decoded: try decoder.decode(isDataGroup ? Self.portrait(inDataGroup: file) : file))
  }

  /// The first picture follows the header of its ISO 19794-5 or 39794-5 record.
  private static func portrait(inDataGroup file: Bytes) throws -> Bytes {
    let marks = [PictureFormat.jpegStart, PictureFormat.jp2Start, PictureFormat.codestreamStart]
    guard let start = marks.compactMap(file[...].position).min() else {
      throw JobFault(.unsupported, "The chip's data group holds no JPEG or JPEG 2000.")
    }
    return Bytes(file[start...])
  }
}
