import Checks
import JSON
import PictureWorker

extension PictureWorker.Settings {
  /// Nil if the configuration has no such section.
  init?(_ section: Section) {
    guard !section.form.value.isNull else { return nil }
    let socket = section.form.required("socket", section.path)
    self.init(socket: socket?.description ?? "")
    jobs = section.count("jobs", in: 1...16) ?? jobs
    checkTime = section.count("check_seconds", in: 1...600).map { .seconds($0) } ?? checkTime
    adviceTime = section.count("advice_seconds", in: 1...15).map { .seconds($0) } ?? adviceTime
  }
}

extension FacePolicy {
  init(_ section: Section) {
    self.init()
    func share(_ name: String) -> Double? { section.form.optional(name) { try $0.asNumber(in: 0.01...1) } }
    passDistance = share("pass_distance") ?? passDistance
    reviewDistance = share("review_distance") ?? reviewDistance
    turn = share("turn") ?? turn
    challenges = section.count("challenges", in: 1...1000) ?? challenges
    if reviewDistance < passDistance {
      section.form.refuse("review_distance", "must not be below pass_distance, which is \(passDistance)")
    }
  }
}
