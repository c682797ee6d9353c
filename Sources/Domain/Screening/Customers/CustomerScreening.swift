import Synchronization

/// Screens a sheet of customers. Several threads may call `work` at once.
package final class CustomerScreening: Sendable {
  /// Why having no hit does not clear a customer.
  package enum Doubt: Sendable, Equatable {
    case damagedRow(EntryFault)
    /// Its script, its length or its lack of words keeps the name from being compared in full.
    case nameNotComparable
  }

  /// A customer who needs a look.
  package struct Finding: Sendable {
    package let customer: SheetCustomer
    /// The best ones.
    package let hits: [Hit]
    package let hitCount: Int
    package let doubt: Doubt?
  }

  /// A common name with no date may match hundreds of people on a long list.
  package static let mostHitsEach = 20
  private static let batchSize = 500

  private struct Progress {
    var taken = 0
    var findings: [(position: Int, finding: Finding)] = []
  }

  private let customers: [SheetCustomer]
  private let screener: Screener
  /// Those of one family follow each other, so that what was learnt of its name is still remembered.
  private let order: [Int]
  private let progress = Mutex(Progress())

  package init(_ customers: [SheetCustomer], against screener: Screener) {
    self.customers = customers
    self.screener = screener
    let keys = customers.map { $0.names.first.map { $0.family.isEmpty ? $0.given : $0.family } ?? "" }
    order = keys.indices.sorted { keys[$0].utf8.lexicographicallyPrecedes(keys[$1].utf8) }
  }

  /// In the order of the sheet.
  package var findings: [Finding] {
    progress.withLock { $0.findings.sorted { $0.position < $1.position }.map(\.finding) }
  }

  /// Returns once every customer has been taken. `report` is given the size of each batch that is done.
  package func work(report: (Int) -> Void) {
    let screener = screener.remembering
    while case let batch = nextBatch(), !batch.isEmpty {
      let found = batch.compactMap { position in
        finding(about: customers[position], against: screener).map { (position: position, finding: $0) }
      }
      progress.withLock { $0.findings += found }
      report(batch.count)
    }
  }

  private func nextBatch() -> ArraySlice<Int> {
    progress.withLock { progress in
      let batch = order[progress.taken...].prefix(Self.batchSize)
      progress.taken += batch.count
      return batch
    }
  }

  private func finding(about customer: SheetCustomer, against screener: Screener) -> Finding? {
    let hits = screener.hits(for: customer.subjects)
    let isComparable = customer.names.allSatisfy { Names.canBeCompared(given: $0.given, family: $0.family) }
    let doubt = customer.fault.map(Doubt.damagedRow) ?? (isComparable ? nil : .nameNotComparable)
    guard !hits.isEmpty || doubt != nil else { return nil }
    return Finding(
      customer: customer, hits: Array(hits.prefix(Self.mostHitsEach)), hitCount: hits.count, doubt: doubt)
  }
}
