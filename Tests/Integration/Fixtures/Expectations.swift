import AuditLog
import Basics
import Integrity
import JSON
import Onboarding
import Testing

/// What a piece of work threw; nil if it went through.
func thrown(by work: () async throws -> Void) async -> (any Error)? {
  do { try await work() } catch { return error }
  return nil
}

func expectRefusal(
  _ expected: Refusal, sourceLocation: SourceLocation = #_sourceLocation, _ work: () async throws -> Void
) async {
  let error = await thrown(by: work)
  #expect(error as? Refusal == expected, sourceLocation: sourceLocation)
}

/// For a refusal whose details the test cannot know beforehand.
func expectRefusal(
  ofKind kind: Refusal.Kind, sourceLocation: SourceLocation = #_sourceLocation,
  _ work: () async throws -> Void
) async {
  let error = await thrown(by: work)
  #expect((error as? Refusal)?.kind == kind, "\(String(describing: error))", sourceLocation: sourceLocation)
}

func expectInvalid(
  _ field: String, sourceLocation: SourceLocation = #_sourceLocation, _ work: () async throws -> Void
) async {
  let error = await thrown(by: work)
  guard case .invalidFields(let problems) = error as? Refusal else {
    Issue.record("\(field) was not refused: \(String(describing: error))", sourceLocation: sourceLocation)
    return
  }
  #expect(problems.map(\.field) == [field], sourceLocation: sourceLocation)
}

@discardableResult
func expectTampering(sourceLocation: SourceLocation = #_sourceLocation, _ work: () async throws -> Void) async
  -> Tampering?
{
  let error = await thrown(by: work)
  #expect(error is Tampering, sourceLocation: sourceLocation)
  return error as? Tampering
}

extension Customer {
  /// The work must fail, and its error, reported as the API reports it, must raise an alert on her case.
  func expectAlert(
    saying words: String? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    _ work: () async throws -> Void
  ) async throws {
    guard let fault = await expectTampering(sourceLocation: sourceLocation, work) else { return }
    let before = try await alerts().count
    await site.alerts.report(fault)
    let raised = try await alerts().dropFirst(before)
    #expect(raised.count == 1, sourceLocation: sourceLocation)
    if let words { #expect(raised.first?.contains(words) == true, sourceLocation: sourceLocation) }
  }

  /// The reasons of the integrity alerts on her case.
  func alerts() async throws -> [String] {
    try await entries("security.alert").filter { $0.data["code"].string == "E_INTEGRITY" }
      .compactMap { $0.data["reason"].string }
  }
}

extension Appliance {
  /// The next look at the log stops writes, and the appliance says that it is not ready.
  func expectHalt(sourceLocation: SourceLocation = #_sourceLocation) async {
    await expectTampering(sourceLocation: sourceLocation) { try await archive() }
    await expectTampering(sourceLocation: sourceLocation) { try await newcomer().open() }
    await expectTampering(sourceLocation: sourceLocation) { try await logStatus.requireReady() }
  }

  /// It takes a new case whose receipt verifies, and nothing is at fault.
  func expectInService(sourceLocation: SourceLocation = #_sourceLocation) async throws {
    try await archive()
    try await logStatus.requireReady()
    let customer = try await newCase()
    let entry = try await customer.receipt().verify(trusting: bank.auditKey)
    #expect(entry.session == customer.id, sourceLocation: sourceLocation)
    try await expectCleanAudit(sourceLocation: sourceLocation)
  }
}

/// Runs the work once for each item, all at the same time. The results are in the items' order.
func race<Item: Sendable, Value: Sendable>(
  _ items: [Item], _ work: @escaping @Sendable (Item) async throws -> Value
)
  async -> [Result<Value, any Error>]
{
  var results: [Result<Value, any Error>] = []
  for task in items.map({ item in Task { try await work(item) } }) { results.append(await task.result) }
  return results
}

extension Array {
  /// Throws unless every runner of a race went through.
  @discardableResult
  func values<Value>() throws -> [Value] where Element == Result<Value, any Error> {
    try map { try $0.get() }
  }

  /// Those of the runners that were refused. Throws if one failed in another way.
  func refusals<Value>() throws -> [Refusal] where Element == Result<Value, any Error> {
    try compactMap { result in
      do { _ = try result.get() } catch let refusal as Refusal { return refusal }
      return nil
    }
  }
}

extension JSON {
  func replacing(_ changes: JSON) -> JSON {
    var result = self
    for member in changes.members ?? [] { result[member.name] = member.value }
    return result
  }

  /// One member of each item of a list.
  func each(_ name: String) -> [String?] { (array ?? []).map { $0[name].string } }
}
