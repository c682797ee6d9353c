import Archives

/// Why a file cannot be read, and where. It never quotes the file, which may hold personal data.
package struct BadFile: Error, Equatable {
  package let fault: FileFault
  /// Nil when the fault is of the whole file.
  package let place: FilePlace?

  package init(_ fault: FileFault, at place: FilePlace? = nil) {
    self.fault = fault
    self.place = place
  }
}

package enum FilePlace: Equatable, Sendable {
  case line(Int)
  /// A text file has no sheet. Rows count from 1, and columns from 0.
  case row(Int, sheet: String?, column: Int?)
}

package enum FileFault: Equatable, Sendable {
  /// A format that is recognised only to tell the user what to do with it.
  package enum OtherFormat: CaseIterable, Sendable {
    case oldOrProtectedWorkbook, binaryWorkbook, openDocument, wordDocument, pdf, webPage, compressed,
      archive, binary
  }

  package enum Limit: Equatable, Sendable {
    case columns(Int)
    case rows(Int)
    case cells(Int)
    case text(mebibytes: Int)
    case sheets(Int)
    case xmlNode(mebibytes: Int)
    case xmlDepth(Int)
  }

  case empty
  case otherFormat(OtherFormat)
  case over(Limit)
  case zip(ZipReader.Fault)
  case damagedSheet

  /// It is not UTF-8, and nothing says what else it is.
  case unknownEncoding
  /// It is not valid in the encoding that was stated, or that it starts in.
  case notInEncoding(TextEncoding)
  /// It is UTF-8, and another encoding was stated.
  case wouldBeGarbled(by: TextEncoding)
  case nulCharacter

  case unclosedQuote
  case endsInsideRow

  case doctype
  case truncatedXML
  /// With Expat's description.
  case invalidXML(String)
}
