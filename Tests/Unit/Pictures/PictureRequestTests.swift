import Basics
import Codecs
import Imaging
import Jobs
import Testing

struct PictureRequestTests {
  private func conversion(corners: String) throws -> Conversion? {
    let request = try Request(
      line: #"{"job": "convert", "size": 1, "longest": 856, "corners": \#(corners)}"#.bytes)
    guard case .convert(_, let conversion) = request else { return nil }
    return conversion
  }

  @Test func aCardIsStraightenedToItsProportionsAndNotEnlarged() throws {
    let conversion = try #require(
      try conversion(corners: "[[0.1, 0.1], [0.9, 0.1], [1.05, 0.9], [0.1, 0.9]]"))
    let large = conversion.apply(to: Picture(width: 1200, height: 900, level: 9))
    #expect([large.width, large.height] == [856, 540])
    #expect(conversion.apply(to: Picture(width: 200, height: 150, level: 9)).width == 190)
  }

  @Test(arguments: [
    "[[0, 0], [1, 0], [1, 1]]", "[[0, 0], [0, 1], [1, 1], [1, 0]]", "[[0, 0], [1, 0], [0, 1], [1, 1]]",
    "[[0, 0], [0, 0], [0, 0], [0, 0]]", "[[0, 0], [9, 0], [1, 1], [0, 1]]", "[0, 0, 1, 1]", "true",
  ])
  func cornersThatAreNoCardsAreRefused(corners: String) {
    #expect(#expect(throws: JobFault.self) { try conversion(corners: corners) }?.code == .badRequest)
  }

  @Test(arguments: [
    "P6\n20 10\n255\nabcdef", "P5\n2 1\n255\nabcdef", "P6\n0 1\n255\n", "P6\n9999999999 9999999999\n255\n",
    "",
  ])
  func popplersOutputIsNotTrusted(page: String) {
    #expect(throws: DecodingFault.corrupt(.pdf)) { try Source(PDFDrawing(description: [], page: page.bytes)) }
  }
}
