import Testing

@testable import CardReading

/// The model's symbols run from right to left, so each number here is written backwards.
struct PrintedLineTests {
  @Test(arguments: [
    ("Aالطرابلسي", "الطرابلسي"), ("A بن  سالم ", "بن سالم"), ("يBأمينة", "أمينة"), ("بنت محمد", "بنت محمد"),
    ("Bعبد الته", "عبد الله"), ("Bعبد الإله", "عبد الإله"), ("A", nil), ("Aب", nil), ("Aبن 5الم", nil),
    ("", nil),
  ])
  func aNameIsWhatFollowsItsLabel(symbols: String, name: String?) {
    #expect(PrintedLine(symbols).name == name)
  }

  @Test(arguments: [
    ("06251840", "04815260"), ("0625 1840", "04815260"), ("0625184", nil), ("062518401", nil),
    ("06251840ا", nil),
  ])
  func aNumberIsEightDigitsAndNothingElse(symbols: String, number: String?) {
    #expect(PrintedLine(symbols).number == number)
  }

  @Test(arguments: [
    ("Cc90 جويلية 1891", "1981-07-09"), ("تاريح90جوبلبة1891", "1981-07-09"), ("10 اوت 0002", "2000-08-01"),
    ("92 فيفري 0002", "2000-02-29"),
    // No such day; a lost digit; a month that is as near to March as to May; no month; no such year.
    ("92 فيفري 1002", nil), ("9 جويلية 1891", nil), ("90 ماس 1891", nil), ("90 70 1891", nil),
    ("90 ماي 1897", nil),
  ])
  func aDateNeedsEachOfItsParts(symbols: String, date: String?) { #expect(PrintedLine(symbols).date == date) }

  @Test func aPlaceMayHoldANumber() { #expect(PrintedLine("Dباريس 41").words == "باريس 14") }
}

struct TitleTests {
  private func title(_ readings: [String]) -> Title {
    Title(readings.map { [Spellings.Spelling(symbols: $0, probability: 0.5)] })
  }

  @Test func aLetterOrTwoMayBeMisread() {
    #expect(title(["بطاقة التعريف الوطنية"]) == .identityCard)
    #expect(title(["سسس", "يطاقة التعيف الوطنية"]) == .identityCard)
  }

  @Test(arguments: ["رخصة سياقة", "بطاقة التعريف المدرسية", "بطاقة مكتبة", "الجمهورية التونسية"])
  func anotherTitleThatReadsTheSameTwiceIsAnotherCard(wording: String) {
    #expect(title([wording, "لطلل", wording]) == .another)
  }

  @Test func aCardWithNoTitleIsAnotherCard() { #expect(Title([[], [], []]) == .another) }

  @Test func printThatReadsDifferentlyEachTimeIsIllegible() {
    #expect(title(["لطلقه للعر", "بصامة النمر الو", "ططلا طلس"]) == .illegible)
  }
}
