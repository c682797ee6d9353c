import Basics
import Imaging
import Testing

@testable import Codecs

struct ImagingTests {
  private let six = Grey(width: 3, height: 2, pixels: [1, 2, 3, 4, 5, 6])

  @Test func turnsAreClockwise() {
    #expect(six.turned(quarters: 1) == Grey(width: 2, height: 3, pixels: [4, 1, 5, 2, 6, 3]))
    #expect(six.turned(quarters: -1) == six.turned(quarters: 2).turned(quarters: 1))
    #expect(six.mirrored.pixels == [3, 2, 1, 6, 5, 4])
  }

  @Test func aCropStaysInThePicture() {
    #expect(six.cropped(left: -1, top: 1, width: 3, height: 9).pixels == [4, 5])
    #expect(six.cropped(left: 7, top: -7, width: 2, height: 2).pixels == [3])
  }

  @Test func shrinkingAveragesAFinePattern() {
    let stripes = Grey(width: 90, height: 90, pixels: (0..<8100).map { $0.isMultiple(of: 2) ? 0 : 200 })
    #expect(stripes.fitted(within: 13).pixels.allSatisfy { $0 >= 98 && $0 <= 102 })
    #expect(stripes.fitted(within: 91) == stripes)
  }

  @Test func theFirstCornerBecomesTheTopLeft() {
    let corners: [Point] = [[0, 2], [0, 0], [3, 0], [3, 2]]
    #expect(six.straightened(corners: corners, width: 2, height: 3) == six.turned(quarters: 1))
  }

  @Test func aPatchIsFoundOnceAndItsHoleIsNot() {
    let ring = Grey(width: 3, height: 3, pixels: [0, 0, 0, 0, 255, 0, 0, 0, 0])
    let page = ring.straightened(corners: [[0, 0], [3, 0], [3, 3], [0, 3]], width: 12, height: 12)
    var outlines: [[Point]] = []
    page.forEachDarkPatch(under: Grey(width: 3, height: 3, level: 128)) { outlines.append($0) }
    #expect(outlines.map(Set.init) == [[[0.5, 0.5], [11.5, 0.5], [11.5, 11.5], [0.5, 11.5]]])
  }

  @Test func aJPEGIsDecodedAtTheSizeNeeded() throws {
    let file = try Picture(width: 401, height: 200, level: 90).jpeg()
    let decoded = try PictureDecoder(side: 100, megapixels: 1).decode(file)
    #expect([decoded.width, decoded.picture.width, decoded.picture.height] == [401, 101, 50])
    #expect(throws: DecodingFault.corrupt(.jpeg)) {
      try PictureDecoder(side: 100, megapixels: 1).decode(Bytes(file.dropLast(500)))
    }
  }

  @Test func exifIsReadInEitherByteOrderAndIgnoredWhenCutShort() throws {
    let big = try #require(Bytes(hex: "4d4d002a00000008" + "0001" + "011200030000000100060000"))
    let little = try #require(Bytes(hex: "49492a0008000000" + "0100" + "120104000100000005000000"))
    #expect(Orientation(exif: "Exif\0\0".bytes + big) == Orientation(isMirrored: false, quarters: 1))
    #expect(Orientation(exif: little) == Orientation(isMirrored: true, quarters: 3))
    #expect((0..<20).allSatisfy { Orientation(exif: Bytes(big.prefix($0))) == Orientation() })
  }
}
