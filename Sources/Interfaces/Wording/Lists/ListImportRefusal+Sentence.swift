import Screening

extension ListImportRefusal {
  package var sentence: Sentence {
    switch self {
    case .shrinks(let lost, let count):
      Sentence(
        fr: "il retirerait de la liste \(lost) des \(count) personnes",
        ar: "سيحذف من القائمة \(lost) من أصل \(count) من الأشخاص",
        en: "it would take \(lost) of the \(count) people off the list")
    case .empty:
      Sentence(
        fr: "il ne nomme personne",
        ar: "لا يسمّي أحدًا",
        en: "it names nobody")
    case .tooManyLists:
      Sentence(
        fr: "\(WatchList.mostInForce) listes sont déjà en vigueur ; retirez-en une",
        ar: "توجد \(WatchList.mostInForce) قائمة سارية؛ احذف إحداها",
        en: "\(WatchList.mostInForce) lists are in force already; remove one")
    case .superseded:
      Sentence(
        fr: "la liste en vigueur n’est pas celle attendue",
        ar: "القائمة السارية ليست القائمة المنتظرة",
        en: "the list in force is not the one expected")
    }
  }
}
