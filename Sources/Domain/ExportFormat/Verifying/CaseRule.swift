import AuditLog
import Basics
import Crypto
import Files

/// Each change of a case names the one before it, and the export's own entry names the last, so none can be left
/// out. Each disclosed file gives the digest in its entry.
struct CaseRule: ScopeRule {
  private let scope: CaseScope
  private let path: (String) -> Path
  /// The disclosed files whose entry has not been reached yet, by that entry's index.
  private var ties: [Int: [Proof.Tie]]
  private var chain = ChangeChain()
  private var changes: Set<Int> = []

  init(_ scope: CaseScope, _ proof: Proof, path: @escaping (String) -> Path, files: [String]) throws {
    self.scope = scope
    self.path = path
    ties = Dictionary(grouping: proof.ties, by: \.entry)
    guard proof.isRecorded else { throw Failure.finding("the export of a case must be recorded in the log") }
    let personal = Set(files.filter { $0.hasPrefix(ExportFile.caseFolder + "/") })
      .subtracting([ExportFile.consentText, ExportFile.identityTable])
    if let file = personal.symmetricDifference(proof.ties.map(\.file)).min() {
      throw Failure.finding("\(file) is \(personal.contains(file) ? "not tied to an entry" : "missing")")
    }
  }

  mutating func meet(_ line: ArraySlice<UInt8>, at index: Int, as role: LineRole) throws {
    guard role == .exported else { return }
    guard let entry = Entry(line: line), entry.session == scope.id else {
      throw Failure.finding("entry \(index) is not of case \(scope.id)")
    }
    if !scope.isForCustomer { try follow(entry) }
    for tie in ties.removeValue(forKey: index) ?? [] {
      let file = path(tie.file)
      let content =
        entry.type == .uploadCompleted ? try file.sha256().bytes : try file.read(limit: 64 << 20)
      guard tie.key.mac(content).hex == entry.event.caseChange?.contentDigest else {
        throw Failure.finding("\(tie.file) is not what entry \(index) recorded")
      }
    }
  }

  func skip(_ gap: Range<Int>) {}

  func finish() throws {
    if let (index, tie) = ties.min(by: { $0.key < $1.key }) {
      throw Failure.finding("\(tie[0].file) is tied to entry \(index), which is not in the export")
    }
    guard scope.isForCustomer || chain.last == scope.lastChange else {
      throw Failure.finding("the changes of case \(scope.id) should end with entry \(scope.lastChange)")
    }
    if let fork = chain.firstBreak {
      throw Failure.finding("entry \(fork) does not follow from the change of case \(scope.id) before it")
    }
  }

  private mutating func follow(_ entry: Entry) throws {
    chain.add(entry)
    guard entry.isChange else { return }
    if let previous = entry.previous, !changes.contains(previous) {
      throw Failure.finding("entry \(previous), a change of case \(scope.id), is left out")
    }

    changes.insert(entry.index)
  }
}
