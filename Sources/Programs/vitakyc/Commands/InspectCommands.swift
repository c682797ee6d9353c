import API
import Basics
import Files
import JSON
import Tokens

extension Command {
  static let inspectKeySet = Command(
    name: "inspect jwks", summary: "Say which keys of a key set can verify tokens, and why not the others.",
    operands: ["FILE"], options: [.json]
  ) { invocation in
    let file = Path(invocation.operands[0])
    let set: KeySet
    do {
      set = try KeySet(text: file.readText())
    } catch let failure as Failure where failure.kind == .finding {
      let problem = "\(file) is not a key set: \(failure)"
      invocation.report(["keys": [JSON](), "error": problem], or: problem)
      throw Reported()
    }
    let keys = set.keys.map {
      JSON.withNulls(["kid": $0.id, "usable": $0.problem == nil, "reason": $0.problem])
    }
    let lines = table(
      set.keys.map { ($0.id ?? "(no kid)", $0.problem.map { "not usable: \($0)" } ?? "usable") })
    invocation.report(["keys": keys], or: lines + "Usable keys: \(set.keys.count { $0.problem == nil }).")
    if !set.hasUsableKey { throw Reported() }
  }

  static let inspectRoutes = Command(
    name: "inspect routes", summary: "List the routes that this version serves.", options: [.json]
  ) { invocation in
    let routes: [JSON] = Router.operations.map { ["method": $0, "path": $1, "query": $2] }
    let lines = table(Router.operations.map { ($0.method, $0.path) })
    invocation.report(["routes": routes], or: String(lines.dropLast()))
  }
}
