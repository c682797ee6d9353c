// Every sentence that a customer, a member of staff or an inspector reads, in each language. The layers below give
// typed values, and an extension here gives each its `Sentence`, so a new case does not compile until it is worded.

package enum Language: String, CaseIterable, Sendable {
  case french = "fr"
  case arabic = "ar"
  case english = "en"

  /// From a tag such as `ar-TN` or `fr_FR`. Nil for a language that is none of these.
  package init?(tag: String) { self.init(rawValue: tag.lowercased().prefix { $0.isLetter }.description) }
}

/// One thing to say, in the three languages.
package struct Sentence: Sendable, Equatable {
  package let fr: String
  package let ar: String
  package let en: String

  package init(fr: String, ar: String, en: String) {
    self.fr = fr
    self.ar = ar
    self.en = en
  }

  package subscript(language: Language) -> String {
    switch language {
    case .french: fr
    case .arabic: ar
    case .english: en
    }
  }
}
