import Basics
import Files
import Sandbox

extension Command {
  private static let folder = Option(
    name: "dir", value: "DIR", help: "where the sandbox lives", isRequired: true)

  static let demo = Command(
    name: "demo", summary: "Start a sandbox bank on this machine, and take a customer through it.",
    options: [
      folder, Option(name: "once", value: nil, help: "stop after the tour"),
      Option(name: "no-specimens", value: nil, help: "leave no specimen cases or visits in the console"),
      Option(name: "no-pictures", value: nil, help: "do without the picture worker, even if it is there"),
    ]
  ) { invocation in
    guard let program = Path("/proc/self/exe").resolved else {
      throw Failure("cannot find this program's own file")
    }
    let worker = invocation.has("no-pictures") ? nil : PictureProgram.path
    let demo = Demo(
      directory: invocation.path("dir"), program: program, hasSpecimens: !invocation.has("no-specimens"),
      pictures: worker.map { DemoPictureWorker(program: $0, models: PictureProgram.models) })
    try await demo.run(once: invocation.has("once"), on: invocation.loop)
  }

  static let token = Command(
    name: "demo token", summary: "Print a token from the sandbox bank's issuer.",
    options: [
      folder, Option(name: "session", value: "ID", help: "the session; ksn_demo by default"),
      Option(name: "sub", value: "SUBJECT", help: "the customer or the member of staff"),
      Option(name: "product", value: "CODE", help: "the product; COMPTE_COURANT by default"),
      Option(name: "staff", value: "ROLES", help: "make a staff token with these roles, comma-separated"),
    ]
  ) { invocation in
    let roles = invocation["staff"]?.split(separator: ",").map(String.init) ?? []
    let token = try demoToken(
      directory: invocation.path("dir"), session: invocation["session"], subject: invocation["sub"],
      product: invocation["product"], staffRoles: roles)
    print(token)
  }
}
