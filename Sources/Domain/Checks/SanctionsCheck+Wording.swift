import Basics
import JSON
import Screening

/// A hit as an agent reads it. What comes from a list or a customer is cut short, so a finding stays small.
extension Hit {
  var sentence: String {
    let opening =
      switch (kind, isStrong) {
      case (.sanctions, true): "Correspondance forte dans la liste de sanctions"
      case (.sanctions, false): "Correspondance possible dans la liste de sanctions"
      case (.pep, _): "Correspondance dans la liste de personnes politiquement exposées"
      }
    let grounds = [nameClause, birthClause, documentClause].compactMap(\.self).joined(separator: " ; ")
    return "\(opening) « \(list) », fiche \(person.reference.cut(to: 40)) : \(grounds)."
  }

  private var nameClause: String {
    guard let name = explanation else {
      return "le nom diffère de « \((person.names.first ?? "").cut(to: 100)) »"
    }
    let what = name.isWeakAlias ? "l'alias peu fiable " : name.listed == person.names.first ? "" : "l'alias "
    return "le nom « \(name.customer.cut(to: 100)) » correspond à \(what)« \(name.listed.cut(to: 100)) »"
  }

  private var birthClause: String {
    switch birth {
    case .same: "la date de naissance est la même"
    case .swapped: "la date de naissance est la même, jour et mois inversés"
    case .within: "la date de naissance est dans la période indiquée"
    case .near: "la date de naissance est proche"
    case .unknown: "la liste ne donne pas de date de naissance"
    case .different: "la date de naissance diffère"
    }
  }

  private var documentClause: String? {
    switch document {
    case .same: "le numéro du document est le même"
    case .masked: "la partie visible du numéro du document concorde"
    case .unknown: nil
    case .different: "le numéro de CIN diffère"
    }
  }

  package var details: JSON {
    let name = explanation.map { name -> JSON in
      let words = name.words.prefix(6).map { word -> JSON in
        ["customer": word.customer.cut(to: 30), "listed": word.listed.cut(to: 30), "score": word.score]
      }
      return [
        "customer": name.customer.cut(to: 100), "listed": name.listed.cut(to: 100),
        "weak_alias": name.isWeakAlias, "words": words,
      ]
    }
    let entry: JSON = [
      "names": person.names.prefix(3).map { $0.cut(to: 100) },
      "births": person.births.prefix(3).map(Self.text),
      "documents": person.documents.prefix(3).map { $0.cut(to: 24) },
      "nationalities": person.nationalities.prefix(2).map { $0.cut(to: 30) },
      "remarks": person.remarks.isEmpty ? nil : person.remarks.cut(to: 200),
    ]
    return [
      "list": list, "reference": person.reference.cut(to: 40), "kind": kind.rawValue, "strong": isStrong,
      "score": score, "name": name, "birth_date": birth.rawValue, "document": document.rawValue,
      "entry": entry,
    ]
  }

  private static func text(_ span: ClosedRange<CalendarDate>) -> String {
    let (start, end) = (span.lowerBound, span.upperBound)
    let isYear = start.year == end.year && (start.month, start.day, end.month, end.day) == (1, 1, 12, 31)
    return start == end ? "\(start)" : isYear ? "\(start.year)" : "\(start)/\(end)"
  }
}

extension String {
  /// At most so many bytes, then an ellipsis.
  fileprivate func cut(to limit: Int) -> String {
    guard utf8.count > limit else { return self }
    var size = 0
    let kept = unicodeScalars.prefix {
      size += UTF8.width($0)
      return size <= limit
    }
    return String(kept) + "…"
  }
}
