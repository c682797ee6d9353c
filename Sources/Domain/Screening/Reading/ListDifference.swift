/// Who is added, removed and amended by a new version of a list. References are ignored: one may be a row
/// number, which changes whenever a row is inserted above it.
package struct ListDifference: Sendable {
  package private(set) var added: [ListedPerson] = []
  package private(set) var removed: [ListedPerson] = []
  /// Those who keep their main name, with other details.
  package private(set) var amended: [ListedPerson] = []

  package init() {}

  package init(from old: [ListedPerson], to new: [ListedPerson]) {
    let (gone, come) = Self.unpaired(old, new) { person in
      var details = person
      details.reference = ""
      return details.hashValue
    }
    (removed, added) = Self.unpaired(gone, come, by: \.names.first)
    amended = Self.unpaired(come, added, by: \.hashValue).left
  }

  /// What is left of each side once those with the same key have been paired off.
  private static func unpaired<Key: Hashable>(
    _ left: [ListedPerson], _ right: [ListedPerson], by key: (ListedPerson) -> Key
  ) -> (left: [ListedPerson], right: [ListedPerson]) {
    guard !left.isEmpty, !right.isEmpty else { return (left, right) }
    let leftKeys = left.map(key)
    var waiting = leftKeys.reduce(into: [Key: Int]()) { $0[$1, default: 0] += 1 }
    func take(_ key: Key) -> Bool {
      guard let count = waiting[key], count > 0 else { return false }
      waiting[key] = count - 1
      return true
    }
    let extra = right.filter { !take(key($0)) }
    return (zip(left, leftKeys).filter { take($1) }.map(\.0), extra)
  }
}
