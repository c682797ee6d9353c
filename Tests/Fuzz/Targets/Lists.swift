import Basics
import CZlib
import Screening
import Tables

func fuzzLists(_ input: Bytes) {
  do {
    for person in try ListFile(input, thisYear: 2026).people {
      precondition(!person.reference.isEmpty && !person.names.isEmpty && !person.names.contains(""))
    }
  } catch {
    precondition(error is BadFile)
  }
}

/// A workbook's parts, zipped here: few mutations of a real zip would get past its checksums.
func fuzzWorkbook(_ input: Bytes) {
  func little(_ numbers: Int...) -> Bytes {
    numbers.flatMap { number in (0..<4).map { UInt8(truncatingIfNeeded: number >> (8 * $0)) } }
  }
  let names = ["_rels/workbook.xml.rels", "workbook.xml", "strings.xml", "styles.xml", "sheet.xml"]
  var (members, directory) = (Bytes(), Bytes())
  for (name, part) in zip(names.map { "xl/\($0)".bytes }, input.parts(names.count)) {
    let facts = little(Int(crc32_z(0, part, part.count)), part.count, part.count, name.count)
    directory += little(0x0201_4B50, 0, 0, 0) + facts + Bytes(repeating: 0, count: 10)
    directory += little(members.count) + name
    members += little(0x0403_4B50) + Bytes(repeating: 0, count: 10) + facts + name + part
  }
  fuzzLists(members + directory + little(0x0605_4B50, 0, 0, directory.count, members.count) + [0, 0])
}
