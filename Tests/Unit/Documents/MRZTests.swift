import Basics
import Documents
import JSON
import Testing

struct MRZTests {
  private static func name(_ field: String) throws -> MRZName {
    let line = ("P<UTO" + field + "<".repeated(39)).prefix(44)
    return try MRZ(line + "ZX48152604UTO9107049F3302185<<<<<<<<<<<<<<<0").name
  }

  @Test func aFrenchCardFromBefore2021IsRead() throws {
    let zone = "IDFRAQZEXEMPLE<<<<<<<<<<<<<<<<675034\n1305675007505ESSAI<<<<<<<<<8703123M8"
    let mrz = try MRZ(zone)
    #expect(mrz.isValid && mrz.format == .frenchCard && mrz.documentNumber == "130567500750")
    #expect(
      [mrz.name.family, mrz.name.given, mrz.birthDate.text, mrz.sex] == ["QZEXEMPLE", "ESSAI", "870312", "M"])
    #expect(try MRZ(zone.replacing("870312", with: "870313")).wrongDigits == [.birthDate, .composite])
  }

  @Test(.needsVectors) func noGuardedDigitCanBeChanged() throws {
    var tried = 0
    for specimen in try Vectors.json("mrz/specimens.json")["cases"].array ?? []
    where specimen["valid"].bool == true {
      let zone = specimen["lines"].strings.joined().bytes
      // Every digit of these specimens lies under a check digit, or is one.
      for place in zone.indices where zone[place].isDigit {
        for digit in "0123456789".utf8 where digit != zone[place] {
          var altered = zone
          altered[place] = digit
          let isValid = try MRZ(altered.text).isValid
          #expect(!isValid, "\(altered.text)")
          tried += 1
        }
      }
    }
    #expect(tried > 5000)
  }

  @Test func aVisaHasNoCompositeDigit() throws {
    let visa = try MRZ(
      "V<UTOEXEMPLE<<ESSAI" + "<".repeated(25) + "L898902C36UTO7408122F1204159ABC<<<<<<<<<<<<<")
    #expect(visa.format == .visaA && visa.isValid && visa.optionalData == "ABC")
  }

  @Test(arguments: [
    ("Ben Saïd", "BEN<SAID"), ("Ben Saïd", "BENSAID"), ("Bensaïd", "BEN<SAID"), ("O’Neil", "ONEIL"),
    ("O'Neil", "O<NEIL"), ("Müller-Weiß", "MUELLER<WEISS"), ("Mu\u{308}ller", "MULLER"),
    ("Müller", "MUXXLLER"),
    ("Cañón", "CANXXON"), ("Sørensen", "SOERENSEN"), ("Łukasiewicz", "LUKASIEWICZ"), ("Işık", "ISIK"),
    ("İnce", "INCE"), ("Nguyễn", "NGUYEN"), ("Щербаков", "SHCHERBAKOV"),
    ("Ben Salah", "BEN<SALAH<EP<TRABELSI"),
    ("Ben Salah ép. Trabelsi", "BEN<SALAH<EP<TRABELSI"),
  ])
  func aFamilyNameAgreesWithItsTransliteration(typed: String, printed: String) throws {
    let name = try Self.name(printed + "<<ESSAI")
    #expect(name.hasFamilyName(typed))
  }

  @Test(arguments: [
    ("Ben Salem", "BEN<SALAH"), ("Ben", "BEN<SALAH"), ("Martinez", "MARTIN"), ("Martin", "MARTINEZ"),
    ("Muller", "MUELLER"), ("Trabelsi", "BEN<SALAH<EP<TRABELSI"), ("بن سعيد", "BEN<SAID"), ("-", ""),
    ("Ben Saïd بن علي", "BEN<SAID"), ("Essai", ""),
  ])
  func anotherFamilyNameDoesNot(typed: String, printed: String) throws {
    let name = try Self.name(printed + "<<ESSAI")
    #expect(!name.hasFamilyName(typed))
  }

  @Test func onlyANameThatFillsItsFieldMayHaveBeenCut() throws {
    let cut = try Self.name("BENNELONG<WOOLOOM<WARRAND<WARNAM<<DINGO")
    #expect(cut.hasFamilyName("Bennelong Wooloomooloo Warrandyte Warnambool"))
    #expect(cut.hasGivenNames("Dingo Potoroo") && !cut.hasGivenNames("Django"))
    #expect(!cut.hasFamilyName("Bennelong Wallaby Warrandyte Warnambool"))
    let whole = try Self.name("EXEMPLE<<ANNE<MARIE")
    #expect(whole.hasGivenNames("Anne") && whole.hasGivenNames("Anne-Marie"))
    #expect(!whole.hasGivenNames("Ann") && !whole.hasGivenNames("Anne Marie Louise"))
  }

  @Test func anUndividedNameIsTypedInTwoFields() throws {
    let name = try Self.name("SATRIYA<SUDARPA")
    #expect(name.isUndivided(given: "Satriya", family: "Sudarpa"))
    #expect(!name.isUndivided(given: "Satriya", family: "Wijaya"))
  }

  @Test(arguments: [("Sudarpa", true), ("-", true), ("FNU", true), ("Anybody", false), ("وهمي", false)])
  func aSingleNameLeavesNoRoomForAnother(other: String, agrees: Bool) throws {
    let name = try Self.name("SUDARPA")
    #expect(name.isUndivided(given: other, family: "Sudarpa") == agrees)
    #expect(name.isUndivided(given: "Sudarpa", family: other) == agrees)
  }

  @Test func aDatesCenturyFollowsFromItsRole() throws {
    let mrz = try MRZ("P<UTOEXEMPLE" + "<".repeated(32) + "ZX48152604UTO3307049F3302185<<<<<<<<<<<<<<<0")
    let today = CalendarDate(inUTC: .noon)
    #expect(mrz.birthDate.asBirth(seenOn: today)?.description == "1933-07-04")
    #expect(mrz.expiryDate.asExpiry(seenOn: today)?.description == "2033-02-18")
  }
}
