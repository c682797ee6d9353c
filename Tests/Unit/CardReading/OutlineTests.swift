import Glibc
import Imaging
import Testing

@testable import CardReading

struct OutlineTests {
  private func corners(turnedBy angle: Double) -> [Point] {
    let along = Point(cos(angle), sin(angle))
    return [Point(-1, -1), Point(1, -1), Point(1, 1), Point(-1, 1)].map {
      Point(200, 150) + along * $0.x * 100 + along.turned * $0.y * 63
    }
  }

  private func picture(of outline: Outline, card: [UInt8], table: [UInt8]) -> Picture {
    let pixels = (0..<400 * 300).flatMap { index in
      outline.contains(Point(Double(index % 400), Double(index / 400)) + 0.5) ? card : table
    }
    return Picture(width: 400, height: 300, pixels: pixels).blurred(sigma: 0.8)
  }

  @Test(arguments: 0..<4, [false, true])
  func cornersInAnyOrderStartWithALongSideAndGoClockwise(first: Int, isReversed: Bool) {
    let given = (0..<4).map { corners(turnedBy: 0.3)[(first + $0) % 4] }
    let outline = Outline(around: isReversed ? given.reversed() : given)
    #expect(abs(outline.width - 200) < 1e-9)
    #expect(outline.contains(Point(200, 150)))
    #expect(!outline.contains(Point(200, 250)))
    #expect(outline.reading(along: Point(1, 0)).corners == corners(turnedBy: 0.3))
  }

  @Test(arguments: [0, 0.8, 2.0])
  func aCardIsFoundAtAnyAngle(angle: Double) throws {
    let card = Outline(around: corners(turnedBy: angle))
    let search = OutlineSearch(picture(of: card, card: [230, 210, 225], table: [90, 70, 50]))
    #expect(try #require(search.byBrightness.first).isNear(card, within: 0.015))
  }

  @Test func aCardAsBrightAsItsTableIsFoundByItsColour() {
    let card = Outline(around: corners(turnedBy: 0.2))
    let search = OutlineSearch(picture(of: card, card: [220, 186, 220], table: [200, 200, 200]))
    #expect(!search.byBrightness.contains { $0.isNear(card, within: 0.03) })
    #expect(search.byColour.first?.isNear(card, within: 0.015) == true)
  }

  @Test(arguments: [SIMD2(1, 1), SIMD2(2, 900), SIMD2(900, 3), SIMD2(40, 30)])
  func aPictureOfAnOddSizeHoldsNoCard(size: SIMD2<Int>) throws {
    var random = Seeded(3)
    let noise = Picture(width: size.x, height: size.y, pixels: random.bytes(size.x * size.y * 3))
    var search = try CardReader().search(noise, grey: noise.grey)
    #expect(search.finish() == nil)
  }
}
