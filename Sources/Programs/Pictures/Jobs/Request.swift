import Basics
import Faces
import Imaging
import JSON

/// The line of JSON that opens a connection.
package enum Request {
  /// The file that follows the line.
  package struct File {
    let size: Int
    /// Of a PDF, from 1.
    let page: Int
  }

  case status
  case convert(File, Conversion)
  case measure(File, Measurement)

  static let longestLine = 4096

  package init(line: Bytes) throws(JobFault) {
    let form = Form((try? JSON(parsing: line)) ?? .null)
    func file() throws(JobFault) -> File {
      let page = form.optional("page") { try $0.asInteger(in: 1...1_000_000) } ?? 1
      if let problem = form.problems.first {
        throw JobFault(.badRequest, "\(problem.field) \(problem.reason).")
      }
      guard let size = form.value["size"].integer, size >= 0 else {
        throw JobFault(.badRequest, "size must give the file's length in bytes.")
      }
      guard size <= Limits.fileBytes else {
        throw JobFault(.tooLarge, "The file is over \(Limits.fileBytes >> 20) MiB.")
      }
      return File(size: size, page: page)
    }

    switch form.value["job"].string {
    case "status": self = .status
    case "convert":
      let conversion = Conversion(
        longest: form.optional("longest") { try $0.asInteger(in: Conversion.sides) } ?? Conversion.usualSide,
        corners: form.optional("corners", Conversion.corners))
      self = .convert(try file(), conversion)
    case "measure":
      let measurement = Measurement(
        subject: form.required("subject") { try $0.asChoice(Subject.self) } ?? .document,
        judgesQuality: form.value["quality"].bool != false,
        findsFaces: form.value["faces"].bool != false, readsMRZ: form.value["mrz"].bool == true,
        readsCard: form.value["card"].bool == true)
      self = .measure(try file(), measurement)
    default:
      throw JobFault(.badRequest, "A request is a JSON object whose job is status, convert or measure.")
    }
  }
}
