import Foundation
import VitaKYC

/// Around the examples of docs/integrator/swift-sdk.md. The test plays the bank's backend and the customer.
@main
struct App {
  static func main() async {
    let bank = Bank()
    var options = KycOptions()
    options.trustedCertificates = ask("trusted")
    options.storageDirectory = URL(fileURLWithPath: ask("storage"))
    do {
      if ask("has_regions") {
        try setUpRegions(bank, options: options)
      } else {
        setUp(bank, options: options)
      }
      switch try await onboard(Screens(), user: ask("user"), link: ask("link")) {
      case .submitted(let sessionId): print("result submitted \(sessionId)")
      case .rejected(let reason): print("result rejected \(reason)")
      case .cancelled: print("result cancelled")
      case .error(let error): throw error
      }
    } catch {
      print("result \((error as? KycError)?.code ?? "\(error)")")
    }
  }
}

@MainActor
struct Bank {
  let tenantId: String = ask("tenant")
  let apiBase: URL = ask("api_base")
  let pins: [String] = ask("pins")

  func issueKycToken(_ completion: (String) -> Void) { completion(ask("token")) }
  func kycToken() async throws -> String { ask("token") }
  func track(_ event: KycEvent) { print("event \(event.name)") }

  func region() async throws -> KycRegion {
    guard let region: KycRegion = ask("region") else { throw POSIXError(.ENETDOWN) }
    return region
  }
}

@MainActor
struct Screens {
  func show(_ state: KycState) { print("unsent \(state.bytesToSend)") }
  func agrees(to text: String) async -> Bool { ask("agrees") }
  func photo(of step: KycStep) async -> Data { ask("photo", step.rawValue) }
  func film(_ actions: [String]) async -> [Data] { actions.map { ask("photo", $0) } }

  func identity(errors: [KycError.Field]) async -> [String: KycValue] {
    ask("identity", errors.map(\.field).joined(separator: " "))
  }
}

/// The answer is a line of JSON.
@MainActor
func ask<Answer: Decodable>(_ question: String, _ details: String = "") -> Answer {
  print(question, details)
  guard let line = readLine(), let answers = try? JSONDecoder().decode([Answer].self, from: Data(line.utf8))
  else { fatalError("No answer to \(question)") }
  return answers[0]
}

/// Unlike Swift's own, it holds nothing back in a buffer.
@MainActor
func print(_ words: String...) {
  FileHandle.standardOutput.write(Data((words.joined(separator: " ") + "\n").utf8))
}
