import Basics
import Confinement
import Evaluation
import FaceTemplates
import Faces
import Files
import Glibc
import JSON
import Jobs

enum Commands {
  static func serve(_ arguments: Arguments) throws {
    let path = arguments.text("socket")
    let jobs = try arguments.number("jobs", in: 1...256) ?? 8
    try Server(equipment: equipment(arguments), mostJobs: jobs).serve(at: path)
  }

  static func convert(_ arguments: Arguments) throws {
    let file = RawPath(try arguments.operand("FILE"))
    let out = RawPath(try arguments.operand("OUT.jpg"))
    let request: JSON = [
      "job": "convert", "longest": try arguments.number("longest", in: Conversion.sides),
      "page": try arguments.number("page", in: 1...100_000),
      "corners": arguments.text("corners").map { (try? JSON(parsing: $0.utf8)) ?? .string($0) },
    ]
    let answer = try JobProcess.run(request, on: file, with: equipment(arguments))
    if answer.isOK { try out.write(answer.content) }
    try show(answer)
  }

  static func measure(_ arguments: Arguments) throws {
    let file = RawPath(try arguments.operand("FILE"))
    guard let subject = arguments.text("subject").flatMap(Subject.init) else {
      throw Failure("--subject must be document, reverse, selfie, frame or portrait")
    }
    let request: JSON = [
      "job": "measure", "subject": subject.rawValue, "mrz": arguments.flag("mrz"),
      "card": arguments.flag("card"),
    ]
    // The answer is JSON anyway.
    _ = arguments.flag("json")
    try show(JobProcess.run(request, on: file, with: equipment(arguments)))
  }

  static func evaluate(_ arguments: Arguments) throws {
    let folder = RawPath(try arguments.operand("FOLDER"))
    let out = arguments.text("out").map { Path($0) }
    let threshold = try arguments.number("threshold", in: 0...1.0) ?? FaceTemplate.passDistance
    let wantsJSON = arguments.flag("json")
    let equipment = try equipment(arguments)
    guard equipment.faces != nil else {
      throw Failure("evaluate needs --models, a folder with the face models")
    }
    let population = try Population(in: folder) { file, subject in
      try JobProcess.run(["job": "measure", "subject": subject.rawValue], on: file, with: equipment).head
    } tell: { progress in
      switch progress {
      case .leftOut(let file, let reason): printError("\(file) is left out. \(reason)")
      case .measured(let count, let total) where isatty(STDERR_FILENO) != 0:
        printError("Measured \(count) of \(total) pictures.", terminator: count < total ? "\r" : "\n")
      case .measured: break
      }
    }
    let trial = try Trial(population, threshold: threshold)
    let report = Report(trial, on: population)
    print(wantsJSON ? report.json.bytes.text : report.text)
    guard let out else { return }
    try out.createFolder(mode: 0o777)
    try (out / "curve.csv").replace(with: report.csv.bytes, mode: 0o666)
    try (out / "curve.svg").replace(with: Chart(trial).svg.bytes, mode: 0o666)
  }

  /// Takes the last of the arguments, so that a mistake is reported before the models are read.
  private static func equipment(_ arguments: Arguments) throws -> Equipment {
    var limits = Limits()
    limits.seconds = try arguments.number("seconds", in: 1...3600) ?? limits.seconds
    limits.memoryMebibytes = try arguments.number("memory-mib", in: 384...65536) ?? limits.memoryMebibytes
    limits.megapixels = try arguments.number("megapixels", in: 1...500) ?? limits.megapixels
    let folder = arguments.text("models")
    try arguments.finish()
    let models = try folder.flatMap { try DlibModels(in: Path($0)) }
    if let folder, models == nil {
      printError("\(folder) holds no face models, so faces are not looked for.")
    }
    defer { Fork.fillHeap() }
    return try Equipment(limits: limits, faces: models.map { .init($0, description: DlibModels.description) })
  }

  private static func show(_ answer: Answer) throws {
    print(answer.head.bytes.text)
    guard answer.isOK else { throw Refused() }
  }
}
