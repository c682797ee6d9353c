// Writes simple PDF files with libharu. `PDFDocument` draws text and boxes, and leaves the layout to its
// caller.
import Basics
import CHaru

/// A4 pages of text and boxes. Lengths are in points, from the top left corner of the page.
package final class PDFDocument {
  /// Fonts that every reader has, so none is embedded. They cover Western European languages only.
  package enum Font: String, Sendable {
    case regular = "Helvetica"
    case bold = "Helvetica-Bold"
    case fixed = "Courier"
  }

  package struct Style: Sendable {
    package let font: Font
    package let size: Float
    /// `0xRRGGBB`
    package let colour: Int

    package init(_ font: Font, size: Float, colour: Int = 0) {
      self.font = font
      self.size = size
      self.colour = colour
    }
  }

  package static let pageWidth: Float = 595.28
  package static let pageHeight: Float = 841.89

  private let document: HPDF_Doc
  private var pages: [HPDF_Page?] = []
  /// The page that is drawn on, counted from 0.
  package var page = 0

  package init(title: String) throws {
    // With no error handler, libharu keeps the first error, which `bytes` then reports.
    guard let document = HPDF_New(nil, nil) else { throw Failure("cannot start a PDF") }
    self.document = document
    HPDF_SetCompressionMode(document, HPDF_UINT(HPDF_COMP_TEXT))
    HPDF_SetInfoAttr(document, HPDF_INFO_TITLE, Self.encoded(title))
    addPage()
  }

  deinit { HPDF_Free(document) }

  package var pageCount: Int { pages.count }

  package func addPage() {
    pages.append(HPDF_AddPage(document))
    page = pages.count - 1
    HPDF_Page_SetSize(pages[page], HPDF_PAGE_SIZE_A4, HPDF_PAGE_PORTRAIT)
  }

  package func width(of text: String, in style: Style) -> Float {
    let codes = Self.encoded(text).dropLast().map(UInt8.init(bitPattern:))
    return Float(HPDF_Font_TextWidth(handle(of: style.font), codes, HPDF_UINT(codes.count)).width)
      * style.size / 1000
  }

  package func write(_ text: String, x: Float, baseline: Float, in style: Style) {
    setColour(style.colour)
    HPDF_Page_BeginText(pages[page])
    HPDF_Page_SetFontAndSize(pages[page], handle(of: style.font), style.size)
    HPDF_Page_TextOut(pages[page], x, Self.pageHeight - baseline, Self.encoded(text))
    HPDF_Page_EndText(pages[page])
  }

  package func fill(x: Float, top: Float, width: Float, height: Float, colour: Int) {
    setColour(colour)
    HPDF_Page_Rectangle(pages[page], x, Self.pageHeight - top - height, width, height)
    HPDF_Page_Fill(pages[page])
  }

  package func bytes() throws -> Bytes {
    guard HPDF_GetError(document) == HPDF_OK, HPDF_SaveToStream(document) == HPDF_OK else { throw failure }
    var size = HPDF_GetStreamSize(document)
    var content = Bytes(repeating: 0, count: Int(size))
    HPDF_ReadFromStream(document, &content, &size)
    guard size == content.count else { throw failure }
    return content
  }

  private var failure: Failure {
    Failure("cannot make the PDF: libharu's error 0x\(String(HPDF_GetError(document), radix: 16))")
  }

  private func handle(of font: Font) -> HPDF_Font? {
    HPDF_GetFont(document, font.rawValue, "WinAnsiEncoding")
  }

  private func setColour(_ colour: Int) {
    func part(_ shift: Int) -> Float { Float(colour >> shift & 0xFF) / 255 }
    HPDF_Page_SetRGBFill(pages[page], part(16), part(8), part(0))
  }

  /// A C string in Windows-1252, with "?" for what that lacks.
  private static func encoded(_ text: String) -> [CChar] {
    text.unicodeScalars.map { scalar in
      let isLatin1 = (0x20..<0x7F).contains(scalar.value) || (0xA0...0xFF).contains(scalar.value)
      return CChar(truncatingIfNeeded: isLatin1 ? scalar.value : beyondLatin1[scalar] ?? 0x3F)
    } + [0]
  }

  private static let beyondLatin1: [Unicode.Scalar: UInt32] = [
    "…": 0x85, "Œ": 0x8C, "’": 0x92, "•": 0x95, "–": 0x96, "—": 0x97, "œ": 0x9C,
  ]
}
