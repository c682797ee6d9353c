/// What the readers of lists say, for the compliance officer who loads one in French.
package enum ListFrench {
  /// A sentence that is not known here stays as it is.
  package static func of(_ english: String) -> String {
    for (pattern, french) in phrases {
      guard let values = values(in: english[...], for: pieces(of: pattern)[...]) else { continue }
      return zip(pieces(of: french), values.map { of(String($0)) } + [""]).map { "\($0)\($1)" }.joined()
    }
    return english
  }

  private static func pieces(of pattern: String) -> [Substring] {
    pattern.split(separator: "{}", omittingEmptySubsequences: false)
  }

  /// What stands between the pieces, if the text is made of them.
  private static func values(in text: Substring, for pieces: ArraySlice<Substring>) -> [Substring]? {
    guard let first = pieces.first, text.hasPrefix(first) else { return nil }
    let (rest, later) = (text.dropFirst(first.count), pieces.dropFirst())
    guard !later.isEmpty else { return rest.isEmpty ? [] : nil }
    for end in Array(rest.indices) + [rest.endIndex] {
      if let others = values(in: rest[end...], for: later) { return [rest[..<end]] + others }
    }
    return nil
  }

  /// The first that fits is taken. Each `{}` holds a value, which is translated in its turn.
  private static let phrases: [(String, String)] = [
    // Places
    ("sheet \"{}\", row {}", "feuille « {} », ligne {}"), ("sheet \"{}\": {}", "feuille « {} » : {}"),
    ("individual {}, line {}", "personne {}, ligne {}"), ("row {}", "ligne {}"), ("line {}", "ligne {}"),

    // The file
    ("it is empty", "il est vide"), ("it is over {} MiB", "il dépasse {} Mio"),
    ("it is cut short; copy it again", "il est tronqué ; copiez-le de nouveau"),
    ("it is compressed; unpack it first", "il est compressé ; décompressez-le d’abord"),
    ("it is an archive; unpack it first", "c’est une archive ; extrayez-en le fichier d’abord"),
    (
      "it is an old .xls workbook, or has a password; {}, with no password",
      "c’est un ancien classeur .xls, ou il a un mot de passe ; {}, sans mot de passe"
    ),
    (
      "it is a PDF, whose tables cannot be read reliably; ask for the XML or the spreadsheet",
      "c’est un PDF, dont les tableaux ne se lisent pas de façon sûre ; demandez le XML ou le classeur"
    ),
    (
      "it is a web page, or a sheet saved as one or as XML; download the list's own file, or {}",
      "c’est une page web, ou une feuille enregistrée ainsi ou en XML ; téléchargez le fichier de la liste, ou {}"
    ),
    ("it is an OpenDocument file, such as .ods; {}", "c’est un fichier OpenDocument, tel un .ods ; {}"),
    ("it is an .xlsb workbook; {}", "c’est un classeur .xlsb ; {}"),
    (
      "open it in a spreadsheet and save it as .xlsx or as CSV UTF-8",
      "ouvrez-le dans un tableur et enregistrez-le en .xlsx ou en CSV UTF-8"
    ),
    (
      "it is a Word document; copy its table into a spreadsheet",
      "c’est un document Word ; copiez son tableau dans un tableur"
    ),
    (
      "it is not XML, XLSX or CSV; save it as one of those",
      "ce n’est ni du XML, ni du XLSX, ni du CSV ; enregistrez-le dans l’un de ces formats"
    ),
    (
      "it holds more than {}; split it, or remove what is not needed",
      "il contient plus de {} ; scindez-le, ou retirez ce qui est inutile"
    ),
    ("it has over {} people; split it into several lists", "il compte plus de {} personnes ; scindez-le"),
    ("it names nobody", "il ne nomme personne"),
    ("it would take {} of the {} people off the list", "il retirerait de la liste {} des {} personnes"),
    ("{} lists are in force already; remove one", "{} listes sont déjà en vigueur ; retirez-en une"),

    // Text
    (
      "it holds a NUL character, so it is damaged or is not text",
      "il contient un caractère nul : il est abîmé, ou ce n’est pas du texte"
    ),
    (
      "its UTF-16 is damaged or cut short; copy it again",
      "son UTF-16 est abîmé ou tronqué ; copiez-le de nouveau"
    ),
    (
      "this line is not UTF-8, though others are; retype it",
      "cette ligne n’est pas en UTF-8, contrairement aux autres ; saisissez-la de nouveau"
    ),
    (
      "it is in a DOS or Macintosh encoding; save it as CSV UTF-8",
      "il est dans un encodage DOS ou Macintosh ; enregistrez-le en CSV UTF-8"
    ),
    (
      "its letters were lost when it was saved; save the original as .xlsx or as CSV UTF-8",
      "ses lettres ont été perdues à l’enregistrement ; enregistrez l’original en .xlsx ou en CSV UTF-8"
    ),
    (
      "the file ends in the middle of this row; copy it again",
      "le fichier s’arrête au milieu de cette ligne ; copiez-le de nouveau"
    ),
    ("a quotation mark is opened and never closed", "un guillemet est ouvert et jamais refermé"),

    // XML and workbooks
    (
      "it has a DOCTYPE, which can declare entities, and those are refused",
      "il a un DOCTYPE, qui peut déclarer des entités, ce qui est refusé"
    ),
    ("a text or a tag is over {} MiB", "un texte ou une balise dépasse {} Mio"),
    ("it is not valid XML: {}", "ce n’est pas du XML valide ({})"),
    ("it is nested over {} levels deep", "il a plus de {} niveaux d’imbrication"),
    (
      "it is XML, but not the UN consolidated list; give any other list as .xlsx or CSV",
      "c’est du XML, mais pas la liste récapitulative de l’ONU ; fournissez toute autre liste en .xlsx ou en CSV"
    ),
    ("it has too many elements", "la fiche a trop d’éléments"), ("it has no name", "la fiche n’a pas de nom"),
    ("it has over {} parts", "il a plus de {} parties"),
    ("it has over {} sheets", "il a plus de {} feuilles"),
    (
      "the workbook is damaged or cut short; copy it or save it again",
      "le classeur est abîmé ou tronqué ; copiez-le ou enregistrez-le de nouveau"
    ),
    (
      "it is encrypted or packed in an unusual way; save it again as .xlsx",
      "il est chiffré ou compressé de façon inhabituelle ; enregistrez-le de nouveau en .xlsx"
    ),
    (
      "it unpacks to over {} MiB or {} times its size, as a zip bomb does; if it is a real list, save it as CSV",
      "décompressé, il dépasse {} Mio ou {} fois sa taille ; si c’est bien une liste, enregistrez-la en CSV"
    ),
    ("the sheet is damaged; save it again", "la feuille est abîmée ; enregistrez-la de nouveau"),
    ("it has no sheet of the name that was given", "il n’a pas de feuille du nom indiqué"),
    ("the sheet has over {} tables", "la feuille a plus de {} tableaux"),

    // Headings
    (
      "none of the first {} rows has a heading for names, such as Nom, Name or الاسم; add one, or name the columns",
      "aucune des {} premières lignes n’a d’en-tête pour les noms, tel que Nom, Name ou الاسم ; ajoutez-en un"
    ),
    (
      "this row and row {} both look like headings, with names between them; say which row holds the first headings",
      "cette ligne et la ligne {} ressemblent à des en-têtes, avec des noms entre elles ; ne gardez qu’un tableau"
    ),
    (
      "no heading is recognised, so say which row holds the headings, or 0 if none does",
      "aucun en-tête n’est reconnu ; indiquez la ligne des en-têtes, ou 0 s’il n’y en a pas"
    ),
    ("no column has the heading given for {}", "aucune colonne ne porte l’en-tête indiqué pour {}"),

    // Rows
    (
      "the row has more fields than the headings; put quotes round a value that holds the separator",
      "la ligne a plus de champs que d’en-têtes ; mettez entre guillemets la valeur qui contient le séparateur"
    ),
    (
      "the row has a date of birth or a document, and no name",
      "la ligne a une date de naissance ou une pièce, mais pas de nom"
    ),
    ("the cell is over {} bytes", "la cellule dépasse {} octets"),
    (
      "the cell holds a spreadsheet's error, or a formula with no value; correct it and save again",
      "la cellule contient une erreur du tableur, ou une formule sans valeur ; corrigez-la et enregistrez de nouveau"
    ),
    ("the name is over {} characters", "le nom dépasse {} caractères"),
    ("a name is over {} characters", "un nom dépasse {} caractères"),
    (
      "the name has no letter; the columns may have slipped",
      "le nom n’a aucune lettre ; les colonnes sont peut-être décalées"
    ),
    (
      "the name's letters were lost when the file was saved; save the original as .xlsx or as CSV UTF-8",
      "les lettres du nom ont été perdues à l’enregistrement ; enregistrez l’original en .xlsx ou en CSV UTF-8"
    ),
    (
      "the name is garbled, as when UTF-8 is opened in another encoding; start again from the original file",
      "le nom est déformé, comme de l’UTF-8 ouvert dans un autre encodage ; repartez du fichier d’origine"
    ),
    (
      "one person has over {} names, dates, documents or nationalities",
      "une même personne a plus de {} noms, dates, pièces ou nationalités"
    ),
    (
      "the date of birth cannot be read; write it as 1972-04-16, or as a year",
      "la date de naissance est illisible ; écrivez-la comme 1972-04-16, ou donnez l’année seule"
    ),
    (
      "the date of birth does not exist, or is not from {} to this year",
      "la date de naissance n’existe pas, ou n’est pas entre {} et cette année"
    ),
    ("the date of birth is not in the order {}", "la date de naissance n’est pas dans l’ordre {}"),
    (
      "the spreadsheet has rounded this number, as in 4,82E+06; format the column as text and type it again",
      "le tableur a arrondi ce numéro, comme dans 4,82E+06 ; mettez la colonne au format texte et ressaisissez-le"
    ),

    // How it was read
    ("UN consolidated list", "liste récapitulative de l’ONU"),
    ("UN consolidated list of {}", "liste récapitulative de l’ONU du {}"), ("CSV, {}, {}", "CSV, {}, {}"),
    ("commas", "virgules"), ("semicolons", "points-virgules"), ("tabs", "tabulations"), ("bars", "barres"),
    (
      "entities left out, as only people are screened: {}",
      "entités écartées, car seules les personnes sont filtrées : {}"
    ),
    ("left out, as it is hidden", "écartée, car elle est masquée"),
    (
      "left out, as none of its {} rows has a heading for names",
      "écartée, car aucune de ses {} lignes n’a d’en-tête pour les noms"
    ),
    ("rows left out, as they are above the headings: {}", "lignes écartées, car au-dessus des en-têtes : {}"),
    (
      "rows where new headings change the columns: {}",
      "lignes où de nouveaux en-têtes changent les colonnes : {}"
    ),
    (
      "rows read as people, though they look like headings: {}",
      "lignes lues comme des personnes, bien qu’elles ressemblent à des en-têtes : {}"
    ),
    ("rows left out, as they name nobody: {}", "lignes écartées, car elles ne nomment personne : {}"),
    ("dates are read with the month first", "les dates sont lues avec le mois en premier"),
    (
      "dates kept both ways, as the sheet does not show whether the day or the month comes first: {}",
      "dates gardées dans les deux sens, faute de savoir si le jour ou le mois vient en premier : {}"
    ),

    // Parts of the above
    ("{}, column {}", "{}, colonne {}"), ("{} and {} more", "{} et {} autres"), ("{} columns", "{} colonnes"),
    ("{} rows", "{} lignes"), ("{} cells", "{} cellules"), ("{} MiB of text", "{} Mio de texte"),
  ]
}
