import Screening
import Testing

struct ListImportTests {
  private func list(_ name: String = "interne", count: Int = 1) -> ListImport {
    ListImport(
      name: name, people: (0..<count).map { ListedPerson(reference: "\($0)", names: ["Essai \($0)"]) })
  }

  @Test(
    arguments: [
      (100, 80, 20, nil), (100, 79, 21, .shrinks(losing: 21, of: 100)), (100, 100, 50, nil),
      (100, 100, 51, .shrinks(losing: 51, of: 100)), (3, 1, 2, nil), (10, 10, 10, nil), (0, 0, 0, .empty),
    ] as [(Int, Int, Int, ListImportRefusal?)])
  func aLargeLossNeedsConsent(before: Int, after: Int, removed: Int, refusal: ListImportRefusal?) throws {
    var list = list(count: after)
    var found: ListImportRefusal?
    do { try list.requireNoLoss(from: before, removing: removed) } catch { found = error }
    #expect(found == refusal)
    list.allowsShrinking = true
    try list.requireNoLoss(from: before, removing: removed)
  }

  @Test(arguments: [
    ("ppe", WatchList.Kind.pep), ("liste-pep", .pep), ("sanctions-ppe", .sanctions), ("pepite", .sanctions),
  ])
  func aNewListsKindComesFromItsName(name: String, kind: WatchList.Kind) {
    #expect(list(name).likelyKind == kind)
  }

  @Test func aDifferenceIgnoresReferences() {
    let old = list(count: 3).people
    var amended = old[1]
    amended.documents = ["04815260"]
    let added = ListedPerson(reference: "0", names: ["Autre Essai"])
    let difference = ListDifference(
      from: old, to: [added, amended, ListedPerson(reference: "9", names: old[0].names)])
    #expect(difference.added == [added] && difference.amended == [amended] && difference.removed == [old[2]])
  }
}
