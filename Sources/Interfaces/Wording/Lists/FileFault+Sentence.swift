import Archives
import Tables

extension FileFault {
  package var sentence: Sentence {
    switch self {
    case .empty:
      Sentence(
        fr: "il est vide",
        ar: "الملف فارغ",
        en: "it is empty")
    case .otherFormat(let format): format.sentence
    case .over(let limit): limit.sentence
    case .zip(let fault): fault.sentence
    case .damagedSheet:
      Sentence(
        fr: "la feuille est abîmée ; enregistrez-la de nouveau",
        ar: "الورقة تالفة؛ احفظها من جديد",
        en: "the sheet is damaged; save it again")
    case .unknownEncoding:
      Sentence(
        fr:
          "ce n’est pas du texte UTF-8, et il n’indique pas son encodage ; enregistrez-le en CSV UTF-8, ou précisez son encodage : \(TextEncoding.choices)",
        ar:
          "ليس نصًا بترميز UTF-8 ولا يذكر ترميزه؛ احفظه بصيغة CSV UTF-8 أو حدّد ترميزه: \(TextEncoding.choices)",
        en:
          "it is not UTF-8 text, and does not say what its encoding is; save it as CSV UTF-8, or state its encoding: \(TextEncoding.choices)"
      )
    case .notInEncoding(.utf8):
      Sentence(
        fr:
          "cette ligne n’est pas en UTF-8 ; saisissez-la de nouveau, ou réenregistrez le fichier en CSV UTF-8",
        ar: "هذا السطر ليس بترميز UTF-8؛ أعد كتابته أو احفظ الملف من جديد بصيغة CSV UTF-8",
        en: "this line is not UTF-8; retype it, or save the file again as CSV UTF-8")
    case .notInEncoding(let encoding):
      Sentence(
        fr:
          "ce n’est pas du \(encoding.title) valide ; copiez-le de nouveau, ou précisez un autre encodage : \(TextEncoding.choices)",
        ar: "ليس بترميز \(encoding.title) سليم؛ انسخه من جديد أو حدّد ترميزًا آخر: \(TextEncoding.choices)",
        en:
          "it is not valid \(encoding.title); copy it again, or state another encoding: \(TextEncoding.choices)"
      )
    case .wouldBeGarbled(let encoding):
      Sentence(
        fr: "il est en UTF-8, que \(encoding.title) déformerait ; ne précisez pas d’encodage",
        ar: "الملف بترميز UTF-8 وسيشوّهه \(encoding.title)؛ لا تحدّد أي ترميز",
        en: "it is UTF-8, which \(encoding.title) would garble; state no encoding")
    case .nulCharacter:
      Sentence(
        fr: "il contient un caractère nul : il est abîmé, ou ce n’est pas du texte",
        ar: "يحتوي على محرف NUL، فهو تالف أو ليس نصًا",
        en: "it holds a NUL character, so it is damaged or is not text")
    case .unclosedQuote:
      Sentence(
        fr: "un guillemet est ouvert et jamais refermé",
        ar: "علامة اقتباس فُتحت ولم تُغلق",
        en: "a quotation mark is opened and never closed")
    case .endsInsideRow:
      Sentence(
        fr: "le fichier s’arrête au milieu de cette ligne ; copiez-le de nouveau",
        ar: "ينتهي الملف في منتصف هذا الصف؛ انسخه من جديد",
        en: "the file ends in the middle of this row; copy it again")
    case .doctype:
      Sentence(
        fr: "il a un DOCTYPE, qui peut déclarer des entités, ce qui est refusé",
        ar: "يحتوي على DOCTYPE قد يعرّف كيانات، وهذا مرفوض",
        en: "it has a DOCTYPE, which can declare entities, and those are refused")
    case .truncatedXML:
      Sentence(
        fr: "il est tronqué ; copiez-le de nouveau",
        ar: "الملف مبتور؛ انسخه من جديد",
        en: "it is cut short; copy it again")
    case .invalidXML(let cause):
      Sentence(
        fr: "ce n’est pas du XML valide (\(cause))",
        ar: "ليس ملف XML سليمًا (\(cause))",
        en: "it is not valid XML: \(cause)")
    }
  }
}

extension FileFault.OtherFormat {
  private static let resave = Sentence(
    fr: "ouvrez-le dans un tableur et enregistrez-le en .xlsx ou en CSV UTF-8",
    ar: "افتحه في برنامج جداول واحفظه بصيغة xlsx أو CSV UTF-8",
    en: "open it in a spreadsheet and save it as .xlsx or as CSV UTF-8")

  package var sentence: Sentence {
    switch self {
    case .oldOrProtectedWorkbook:
      Sentence(
        fr: "c’est un ancien classeur .xls, ou il a un mot de passe ; \(Self.resave.fr), sans mot de passe",
        ar: "هو مصنّف xls قديم أو محمي بكلمة سر؛ \(Self.resave.ar) دون كلمة سر",
        en: "it is an old .xls workbook, or has a password; \(Self.resave.en), with no password")
    case .binaryWorkbook:
      Sentence(
        fr: "c’est un classeur .xlsb ; \(Self.resave.fr)",
        ar: "هو مصنّف xlsb؛ \(Self.resave.ar)",
        en: "it is an .xlsb workbook; \(Self.resave.en)")
    case .openDocument:
      Sentence(
        fr: "c’est un fichier OpenDocument, tel un .ods ; \(Self.resave.fr)",
        ar: "هو ملف OpenDocument مثل ods؛ \(Self.resave.ar)",
        en: "it is an OpenDocument file, such as .ods; \(Self.resave.en)")
    case .wordDocument:
      Sentence(
        fr: "c’est un document Word ; copiez son tableau dans un tableur",
        ar: "هو مستند Word؛ انسخ جدوله إلى برنامج جداول",
        en: "it is a Word document; copy its table into a spreadsheet")
    case .pdf:
      Sentence(
        fr: "c’est un PDF, dont les tableaux ne se lisent pas de façon sûre ; demandez le XML ou le classeur",
        ar: "هو ملف PDF لا تُقرأ جداوله قراءة موثوقة؛ اطلب ملف XML أو المصنّف",
        en: "it is a PDF, whose tables cannot be read reliably; ask for the XML or the spreadsheet")
    case .webPage:
      Sentence(
        fr:
          "c’est une page web, ou une feuille enregistrée ainsi ou en XML ; téléchargez le fichier de la liste, ou \(Self.resave.fr)",
        ar: "هو صفحة ويب أو ورقة حُفظت كصفحة ويب أو بصيغة XML؛ نزّل ملف القائمة نفسه أو \(Self.resave.ar)",
        en:
          "it is a web page, or a sheet saved as one or as XML; download the list's own file, or \(Self.resave.en)"
      )
    case .compressed:
      Sentence(
        fr: "il est compressé ; décompressez-le d’abord",
        ar: "الملف مضغوط؛ فكّ ضغطه أولًا",
        en: "it is compressed; unpack it first")
    case .archive:
      Sentence(
        fr: "c’est une archive ; extrayez-en le fichier d’abord",
        ar: "هو أرشيف؛ استخرج منه الملف أولًا",
        en: "it is an archive; unpack it first")
    case .binary:
      Sentence(
        fr: "ce n’est ni du XML, ni du XLSX, ni du CSV ; enregistrez-le dans l’un de ces formats",
        ar: "ليس بصيغة XML ولا XLSX ولا CSV؛ احفظه بإحدى هذه الصيغ",
        en: "it is not XML, XLSX or CSV; save it as one of those")
    }
  }
}

extension FileFault.Limit {
  private static func holdsMore(_ limit: Sentence) -> Sentence {
    Sentence(
      fr: "il contient plus de \(limit.fr) ; scindez-le, ou retirez ce qui est inutile",
      ar: "يحتوي على أكثر من \(limit.ar)؛ قسّمه أو احذف ما لا حاجة إليه",
      en: "it holds more than \(limit.en); split it, or remove what is not needed")
  }

  package var sentence: Sentence {
    switch self {
    case .columns(let most):
      Self.holdsMore(Sentence(fr: "\(most) colonnes", ar: "\(most) عمود", en: "\(most) columns"))
    case .rows(let most): Self.holdsMore(Sentence(fr: "\(most) lignes", ar: "\(most) صف", en: "\(most) rows"))
    case .cells(let most):
      Self.holdsMore(Sentence(fr: "\(most) cellules", ar: "\(most) خلية", en: "\(most) cells"))
    case .text(let most):
      Self.holdsMore(
        Sentence(fr: "\(most) Mio de texte", ar: "\(most) ميغابايت من النص", en: "\(most) MiB of text"))
    case .sheets(let most):
      Sentence(
        fr: "il a plus de \(most) feuilles",
        ar: "يحتوي على أكثر من \(most) ورقة",
        en: "it has over \(most) sheets")
    case .xmlNode(let most):
      Sentence(
        fr: "un texte ou une balise dépasse \(most) Mio",
        ar: "نص أو وسم يتجاوز \(most) ميغابايت",
        en: "a text or a tag is over \(most) MiB")
    case .xmlDepth(let most):
      Sentence(
        fr: "il a plus de \(most) niveaux d’imbrication",
        ar: "يتجاوز تداخله \(most) مستوى",
        en: "it is nested over \(most) levels deep")
    }
  }
}

extension ZipReader.Fault {
  package var sentence: Sentence {
    switch self {
    case .damaged:
      Sentence(
        fr: "le classeur est abîmé ou tronqué ; copiez-le ou enregistrez-le de nouveau",
        ar: "المصنّف تالف أو مبتور؛ انسخه أو احفظه من جديد",
        en: "the workbook is damaged or cut short; copy it or save it again")
    case .unsupportedMethod:
      Sentence(
        fr: "il est chiffré ou compressé de façon inhabituelle ; enregistrez-le de nouveau en .xlsx",
        ar: "الملف مشفّر أو مضغوط بطريقة غير معتادة؛ احفظه من جديد بصيغة xlsx",
        en: "it is encrypted or packed in an unusual way; save it again as .xlsx")
    case .tooManyMembers(let most):
      Sentence(
        fr: "il a trop de parties ; la limite est de \(most)",
        ar: "أجزاؤه كثيرة جدًا؛ الحد الأقصى \(most)",
        en: "it has too many parts; the limit is \(most)")
    case .bomb(let size, let ratio):
      Sentence(
        fr:
          "décompressé, il dépasse \(size) Mio ou \(ratio) fois sa taille ; si c’est bien une liste, enregistrez-la en CSV",
        ar: "يتجاوز بعد فكّ ضغطه \(size) ميغابايت أو \(ratio) ضعف حجمه؛ إن كان قائمة فعلًا فاحفظها بصيغة CSV",
        en:
          "it unpacks to over \(size) MiB or \(ratio) times its size, as a zip bomb does; if it is a real list, save it as CSV"
      )
    }
  }
}

extension FilePlace {
  package var sentence: Sentence {
    switch self {
    case .line(let line): return Sentence(fr: "ligne \(line)", ar: "السطر \(line)", en: "line \(line)")
    case .row(let row, let sheet, let column):
      let letters = column.map(Table.letters)
      let parts = [
        sheet.map(Self.sheet), Sentence(fr: "ligne \(row)", ar: "الصف \(row)", en: "row \(row)"),
        letters.map { Sentence(fr: "colonne \($0)", ar: "العمود \($0)", en: "column \($0)") },
      ].compactMap { $0 }
      return Sentence(
        fr: parts.map(\.fr).joined(separator: ", "), ar: parts.map(\.ar).joined(separator: "، "),
        en: parts.map(\.en).joined(separator: ", "))
    }
  }

  static func sheet(_ name: String) -> Sentence {
    Sentence(fr: "feuille « \(name) »", ar: "الورقة «\(name)»", en: "sheet \"\(name)\"")
  }
}

extension BadFile {
  package var sentence: Sentence { fault.sentence.located(at: place?.sentence) }
}

extension Sentence {
  /// As in "row 3: the name has no letter".
  func located(at place: Sentence?) -> Sentence {
    guard let place else { return self }
    return Sentence(fr: "\(place.fr) : \(fr)", ar: "\(place.ar): \(ar)", en: "\(place.en): \(en)")
  }
}

extension TextEncoding {
  static let choices = allCases.filter { $0 != .utf8 }.map(\.rawValue).joined(separator: ", ")

  var title: String {
    switch self {
    case .windows1251, .windows1252, .windows1256: "W" + rawValue.dropFirst()
    case .macintosh: "Macintosh"
    case .utf16LE, .utf16BE: "UTF-16"
    default: rawValue.uppercased()
    }
  }
}
