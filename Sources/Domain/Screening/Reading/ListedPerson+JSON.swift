import Basics
import JSON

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
