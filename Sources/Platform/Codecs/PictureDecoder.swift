// Picture files. A `PictureDecoder` makes a `Decoded` picture of a JPEG, PNG, WebP, HEIC or JPEG 2000 file, and
// `Picture.jpeg` writes one. The libraries are in C, so a stranger's file belongs in a confined process.
import Basics
import Glibc
import Imaging

package enum PictureFormat: String, Sendable {
  case jpeg = "JPEG"
  case png = "PNG"
  case webP = "WebP"
  case heic = "HEIC"
  case jpeg2000 = "JPEG 2000"
  case pdf = "PDF"

  package static let jpegStart: Bytes = [0xFF, 0xD8, 0xFF]
  package static let jp2Start = "\0\0\0\u{C}jP  ".bytes
  package static let codestreamStart: Bytes = [0xFF, 0x4F, 0xFF, 0x51]

  package var mediaType: String {
    switch self {
    case .jpeg: "image/jpeg"
    case .png: "image/png"
    case .webP: "image/webp"
    case .heic: "image/heic"
    case .jpeg2000: "image/jp2"
    case .pdf: "application/pdf"
    }
  }
}

/// Why a file gave no picture. It never quotes the file.
package enum DecodingFault: Error, Equatable {
  case unknownFormat
  /// HEIC's container, with a video or something else in it.
  case noPictureInside
  case corrupt(PictureFormat)
  case noPixels
  case tooManyPixels(megapixels: Int)
  /// A HEIC file whose parts are larger than its header says.
  case largerInside
  case outOfMemory
}

package struct Decoded: Sendable {
  /// Upright and opaque, and perhaps smaller than in the file.
  package var picture: Picture
  package let format: PictureFormat
  /// Of the upright picture, before any shrinking.
  package var width: Int
  package var height: Int

  package init(_ picture: Picture, format: PictureFormat, width: Int, height: Int) {
    self.picture = picture
    self.format = format
    self.width = width
    self.height = height
  }
}

package struct PictureDecoder: Sendable {
  let side: Int
  let megapixels: Int

  /// To save work, a picture may be shrunk as long as its longer side keeps `side` pixels. One of over
  /// `megapixels` is refused from its header.
  package init(side: Int, megapixels: Int) {
    self.side = side
    self.megapixels = megapixels
  }

  /// The bytes decide the format.
  package func decode(_ file: Bytes) throws -> Decoded {
    func has(_ mark: String, at offset: Int) -> Bool { file.dropFirst(offset).starts(with: mark.utf8) }
    if file.starts(with: PictureFormat.jpegStart) { return try jpeg(file) }
    if file.first == 0x89, has("PNG\r\n\u{1A}\n", at: 1) { return try png(file) }
    if has("RIFF", at: 0), has("WEBP", at: 8) { return try webP(file) }
    if file.starts(with: PictureFormat.jp2Start) || file.starts(with: PictureFormat.codestreamStart) {
      return try jpeg2000(file)
    }
    if has("ftyp", at: 4) { return try heic(file) }
    throw DecodingFault.unknownFormat
  }

  /// Each format calls this with what its header says, before it decodes. It returns the whole factor by which
  /// the picture may shrink.
  @discardableResult
  func admit(width: Int, height: Int) throws -> Int {
    guard width > 0, height > 0 else { throw DecodingFault.noPixels }
    guard Double(width) * Double(height) <= Double(megapixels) * 1e6 else {
      throw DecodingFault.tooManyPixels(megapixels: megapixels)
    }
    return max(1, max(width, height) / side)
  }
}

extension Bytes {
  /// Zeros, as many as a file asks for. Swift ends the process when an allocation fails, so this tries it first.
  init(zeros count: Int) throws {
    let trial = mmap(nil, count, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
    guard trial != MAP_FAILED else { throw DecodingFault.outOfMemory }
    munmap(trial, count)
    self.init(repeating: 0, count: count)
  }
}

extension Picture {
  /// From a function that gives a pixel's red, green, blue and opacity. What is transparent becomes white.
  @inline(__always)
  init(width: Int, height: Int, overWhite colour: (_ index: Int) -> SIMD4<UInt8>) throws {
    var pixels = try Bytes(zeros: width * height * 3)
    for index in 0..<width * height {
      let levels = colour(index)
      for channel in 0..<3 {
        pixels[index * 3 + channel] = 255 - UInt8((Int(255 - levels[channel]) * Int(levels.w) + 127) / 255)
      }
    }
    self.init(width: width, height: height, pixels: pixels)
  }
}
