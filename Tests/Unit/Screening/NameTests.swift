import Testing

@testable import Screening

struct NameTests {
  @Test(arguments: [
    ["Ben Saïd", "BEN SAID", "ben sai\u{308}d"], ["سعيد", "سعـــيد", "سَعِيد", "\u{200F}سعيد", "ﺳﻌﻴﺪ"],
    ["احمد", "أحمد", "إحمد", "آحمد", "ٱحمد"],
  ])
  func marksAndCaseAreNotCompared(spellings: [String]) {
    #expect(Set(spellings.map(Spelling.comparable)).count == 1)
    #expect(Spelling.comparable(spellings[0]) != Spelling.comparable(String(spellings[0].dropLast())))
  }

  @Test(arguments: [
    ["Mohamed", "Muhammad", "Mhamed", "M'hamed", "Med", "محمد"], ["Chokri", "Shukri", "شكري"],
    ["Abdel Karim", "Abdulkarim", "Abd al-Karim", "عبد الكريم", "عبدالكريم"],
    ["Noureddine", "Nour Eddine", "Nur al-Din", "نور الدين"], ["Ben Ali", "Benali", "Bin Ali", "بن علي"],
    ["Trabelsi", "Al-Tarabulsi", "الطرابلسي"], ["Fathi", "فتحي"], ["Иванов", "ИВАНОВ"],
    ["Mohamed Ali Gharbi", "GHARBI MOHAMEDALI", "محمد علي الغربي"],
  ])
  func spellingsOfOneNameAreTheSame(spellings: [String]) {
    for first in spellings {
      for second in spellings { #expect(Names.areSame(first, second), "\(first), \(second)") }
    }
  }

  @Test(arguments: [
    ("Mohamed", "Ahmed"), ("Mohamed", "محمود"), ("Samir", "Samira"), ("Hamdi", "Hamza"), ("Ali", "Ben Ali"),
    ("Trabelsi", "Trabelki"), ("Mohamed Ali", "Mohamed"), ("Abdelkarim", "Abdelhakim"), ("", ""), ("-", "-"),
    ("Иванов", "Петров"),
  ])
  func otherNamesAreNot(first: String, second: String) {
    #expect(!Names.areSame(first, second) && !Names.areSame(second, first))
  }

  @Test func distanceIsSymmetricAndStoppingEarlyDoesNotChangeIt() {
    var random = Seeded(3)
    func word() -> Pronunciation {
      Spelling.pronounce(
        (0..<random.number(in: 0..<20)).map { _ in "aeouhstk".unicodeScalars.randomElement(using: &random)! })
    }
    for _ in 0..<1000 {
      let first = word()
      let second = word()
      let limit = random.number(in: 0..<60)
      let whole = first.distance(to: second, limit: 99)
      #expect(whole == second.distance(to: first, limit: 99))
      #expect(first.distance(to: second, limit: limit) == whole.flatMap { $0 <= limit ? $0 : nil })
    }
  }

  @Test(arguments: ["a b ".repeated(40), "ab ".repeated(50), "ben ".repeated(40), "ep ab ".repeated(30)])
  func aHostileNameIsFewWordsInFewForms(text: String) {
    let forms = Name.forms(of: text, family: text)
    #expect((1...3).contains(forms.count) && forms.allSatisfy { $0.parts.count <= Name.wordLimit })
  }
}
