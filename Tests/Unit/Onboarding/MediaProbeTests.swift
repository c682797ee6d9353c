import Basics
import Testing
import Wording

@testable import API
@testable import Onboarding

struct MediaProbeTests {
  struct Picture {
    let name: String
    let type: MediaType
    let (width, height): (Int, Int)

    init(_ name: String, _ type: MediaType, _ width: Int, _ height: Int) {
      self.name = name
      self.type = type
      self.width = width
      self.height = height
    }
  }

  static let pictures =
    (1...4).map { Picture("orientation-\($0).jpg", .jpeg, 1800, 1200) }
    + (5...8).map { Picture("orientation-\($0).jpg", .jpeg, 1200, 1800) } + [
      Picture("cmyk.jpg", .jpeg, 100, 100), Picture("camera-exif.jpg", .jpeg, 480, 360),
      Picture("progressive.jpg", .jpeg, 480, 360), Picture("mpo-trailing.jpg", .jpeg, 640, 480),
      Picture("lossy-exif.webp", .webp, 480, 360), Picture("alpha.webp", .webp, 200, 150),
      Picture("exif.png", .png, 512, 512), Picture("iphone.heic", .heic, 4032, 3024),
    ]

  /// The media type, or the status of the refusal.
  private func verdict(on pieces: [ArraySlice<UInt8>], megapixels: Int = 110) -> String {
    var probe = MediaProbe(megapixels: megapixels)
    do {
      for piece in pieces { try probe.add(piece) }
      return try probe.finish().rawValue
    } catch {
      return String(error.kind.status)
    }
  }

  @Test(.needsVectors, arguments: pictures) func realPictureInAnyPieces(picture: Picture) throws {
    let file = try Vectors.bytes("images/\(picture.name)")
    let wholeMegapixels = picture.width * picture.height / 1_000_000
    var random = Seeded(8)
    for pieces in [
      [file[...]], random.pieces(of: file, atMost: 200), random.pieces(of: file, atMost: 20_000),
    ] {
      #expect(verdict(on: pieces, megapixels: wholeMegapixels + 1) == picture.type.rawValue)
      #expect(verdict(on: pieces, megapixels: wholeMegapixels) == "413")
      guard picture.type == .jpeg else { continue }
      var walker = JPEGWalker()
      for piece in pieces { walker.add(piece) }
      #expect(walker.size?.width == picture.width && walker.size?.height == picture.height)
    }
  }

  /// The opening of a file in each layout that we read, 10,000 pixels wide.
  private func headers(height: Int) -> [(type: MediaType, bytes: Bytes)] {
    func big(_ number: Int, _ count: Int) -> Bytes { little(number, count).reversed() }
    func little(_ number: Int, _ count: Int) -> Bytes { (0..<count).map { UInt8(number >> ($0 * 8) & 255) } }
    func joined(_ parts: Bytes...) -> Bytes { Bytes(parts.joined()) }
    func webp(_ chunk: String) -> Bytes { "RIFF....WEBP\(chunk)....".bytes }
    let width = 10_000
    let frame = joined([0xFF, 0xC0, 0, 17, 8], big(height, 2), big(width, 2))
    let depthMap = joined([0xFF, 0xE4, 0xFF, 0xFF], Bytes(repeating: 0xFF, count: 0xFFFD))
    let extents = joined(big(20, 4), "ispe".bytes, big(0, 4), big(width, 4), big(height, 4))
    return [
      (.jpeg, joined([0xFF, 0xD8], frame)),
      (.jpeg, joined([0xFF, 0xD8], depthMap, depthMap, [0xFF, 0xFF], frame)),
      // Decoders skip stray bytes between segments.
      (.jpeg, joined([0xFF, 0xD8, 0xFF, 0xE0, 0, 2, 7, 7, 0xFF, 0, 7], frame)),
      (.png, joined([0x89], "PNG\r\n\u{1A}\n....IHDR".bytes, big(width, 4), big(height, 4))),
      (.webp, joined(webp("VP8X"), big(0, 4), little(width - 1, 3), little(height - 1, 3))),
      (.webp, joined(webp("VP8 "), [0, 0, 0, 0x9D, 1, 0x2A], little(width, 2), little(height, 2))),
      (.webp, joined(webp("VP8L"), [0x2F], little(width - 1 + (height - 1) << 14, 4))),
      (.heic, joined(big(16, 4), "ftypheic....".bytes, extents)),
      // Behind the picture's data, in a box whose length takes eight bytes.
      (
        .heic,
        joined(
          big(16, 4), "ftypheic....".bytes, big(1, 4), "mdat".bytes, big(70_016, 8),
          Bytes(repeating: 0, count: 70_000), big(48, 4), "meta....".bytes, big(36, 4), "iprp".bytes,
          big(28, 4),
          "ipco".bytes, extents)
      ),
    ]
  }

  @Test func limitFallsOnTheVeryRow() {
    var random = Seeded(9)
    for (type, bytes) in headers(height: 11_000) {
      #expect(verdict(on: random.pieces(of: bytes, atMost: 9)) == type.rawValue)
    }
    for (type, bytes) in headers(height: 11_001) {
      #expect(verdict(on: random.pieces(of: bytes, atMost: 9)) == "413", "\(type) of \(bytes.count) bytes")
    }
  }

  @Test(arguments: ["%PDF-1.7\n", "\u{FEFF}\r\n%PDF-1.4"]) func pdfIsTaken(opening: String) {
    #expect(verdict(on: [opening.bytes[...]]) == "application/pdf")
  }

  @Test func otherFilesAreRefusedEarlyWithAdvice() {
    let files = [
      ("II*\0", "RAW"), ("MM\0*", "RAW"), ("\0\0\0\u{10}ftypcrx ....", "RAW"),
      ("\0\0\0\u{10}ftypqt  ....", "video"),
      ("\0\0\0\u{14}ftypavif....mif1", "not taken"), ("GIF89a", "not taken"), ("<html>%PDF-", "not taken"),
    ]
    for (opening, advice) in files {
      var probe = MediaProbe(megapixels: 110)
      let refused = refusal { try probe.add((opening + " ".repeated(1024)).bytes[...]) }
      #expect(refused?.kind == .unsupportedMedia && refused?.detail(in: .english).contains(advice) == true)
    }
  }

  @Test func damagedFilesGetOneVerdictHoweverTheyArrive() {
    var random = Seeded(10)
    let openings = headers(height: 9000).map(\.bytes).filter { $0.count < 100 }
    var verdicts = Set<String>()
    for _ in 0..<1500 {
      var file = openings[random.number(in: openings.indices)]
      for _ in 0..<random.number(in: 0..<4) { file[random.number(in: file.indices)] = random.bytes(1)[0] }
      file = file.dropLast(random.number(in: 0..<2) * random.number(in: file.indices))
      file += random.bytes([0, 0, 8, 1100][random.number(in: 0..<4)])
      let whole = verdict(on: [file[...]])
      #expect(verdict(on: random.pieces(of: file, atMost: 64)) == whole)
      verdicts.insert(whole)
    }
    #expect(verdicts == ["413", "415", "image/jpeg", "image/png", "image/webp", "image/heic"])
  }
}
