import Basics
import JSON
import Tables

extension ListFile {
  /// How it was read.
  package var reading: JSON {
    let sheets: [JSON] = sheets.map { sheet in
      let columns: [JSON] = sheet.columns.read.map {
        ["column": Table.letters(of: $0), "heading": $1, "role": $2.rawValue]
      }
      return ["name": sheet.name, "heading_row": sheet.columns.headingRow, "columns": columns]
    }
    return ["format": format, "sheets": sheets, "notes": notes]
  }
}

extension ListedPerson {
  package var view: JSON {
    let births: [JSON] = births.map { ["from": $0.lowerBound.description, "to": $0.upperBound.description] }
    return [
      "reference": reference, "names": names, "weak_aliases": weakAliases, "births": births,
      "documents": documents,
      "nationalities": nationalities, "remarks": remarks,
    ]
  }
}
