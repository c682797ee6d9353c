// `vitakyc-pictures`, the picture worker. Its `Server` gives each connection a confined process, and its other
// commands run the same jobs on files. It stays on one thread, so that it can fork.
import Basics
import Confinement
import FaceTemplates
import Glibc
import Release

@main
enum Program {
  private static let usage = """
    vitakyc-pictures converts and measures pictures for VitaKYC, each in a confined process.

      vitakyc-pictures serve [--socket PATH] [--jobs 8] [--models DIR]
      vitakyc-pictures convert FILE OUT.jpg [--longest 2000] [--page 1] [--corners JSON]
      vitakyc-pictures measure FILE --subject document|reverse|selfie|frame|portrait [--mrz] [--card]
        [--models DIR]
      vitakyc-pictures evaluate FOLDER --models DIR [--threshold \(FaceTemplate.passDistance)] [--out DIR]
        [--json]

    Each takes the limits of one job: [--seconds 20] [--memory-mib 1024] [--megapixels 110].
    Exit status: 0 done, 1 the picture was refused, 2 it could not run.
    """

  static func main() {
    signal(SIGPIPE, SIG_IGN)
    do {
      try Confinement.hideMemory()
      Fork.tuneMemory()
      try run(Arguments(CommandLine.arguments.dropFirst()))
    } catch is Refused {
      exit(1)
    } catch {
      printError("vitakyc-pictures: \(error)")
      exit(2)
    }
  }

  private static func run(_ arguments: Arguments) throws {
    if arguments.flag("help") { return print(usage) }
    if arguments.flag("version") { return print("vitakyc-pictures \(Release.version)") }
    switch try arguments.operand("a command") {
    case "serve": try Commands.serve(arguments)
    case "convert": try Commands.convert(arguments)
    case "measure": try Commands.measure(arguments)
    case "evaluate": try Commands.evaluate(arguments)
    case let other: throw Failure("\(other) is not a command; see --help")
    }
  }
}

/// The answer, which was printed, says why.
struct Refused: Error {}

func printError(_ text: String, terminator: String = "\n") {
  _ = write(STDERR_FILENO, text + terminator, text.utf8.count + terminator.utf8.count)
}
