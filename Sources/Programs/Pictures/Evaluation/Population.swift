// Measures the face match on a bank's own pictures. A `Population` is a labelled folder, a `Trial` compares its
// pairs, and a `Report` and a `Chart` show both error rates.
import Basics
import Confinement
import FaceTemplates
import Faces
import JSON

struct Sample {
  let path: RawPath
  /// Counts from 0.
  let person: Int
  /// Nil, for the reason in `trouble`, if the picture gave no face.
  var view: LiveFace.View?
  var trouble = ""

  var subject: Subject {
    [.document, .frame].first { path.name.lowercased().hasPrefix($0.rawValue) } ?? .selfie
  }
  var isDocument: Bool { subject == .document }
}

package struct Population {
  let people: Int
  /// The documents and the selfies.
  var samples: [Sample]
  /// Liveness frames, which go with the selfies of their own folder.
  var frames: [Sample] = []

  /// If so, documents are compared with the other pictures only, as in a case.
  var hasDocuments: Bool { samples.contains(where: \.isDocument) }

  /// For each sample. Frames count only against documents, as in a case.
  func liveFaces(passDistance: Double) -> [LiveFace?] {
    let folders = Dictionary(grouping: hasDocuments ? frames : [], by: \.path.parent)
    return samples.map { sample in
      let views = folders[sample.path.parent, default: []].compactMap(\.view)
      return sample.view.map { LiveFace(selfie: $0, frames: views, passDistance: passDistance) }
    }
  }
}

extension Population {
  /// What a person who runs the command is told on the way.
  package enum Progress {
    case leftOut(RawPath, reason: String)
    case measured(Int, of: Int)
  }

  /// Measures each picture of a folder that holds one folder for each person. `measure` gives the worker's answer.
  package init(in folder: RawPath, measure: (RawPath, Subject) throws -> JSON, tell: (Progress) -> Void)
    throws
  {
    guard folder.isFolder else { throw Failure("\(folder) is not a folder") }
    let albums = try folder.entries().filter(\.isFolder).map { try $0.filesWithin() }.filter { !$0.isEmpty }
    guard albums.count >= 2 else {
      throw Failure("\(folder) must hold a folder of pictures for each of at least two people")
    }
    for file in try folder.entries() where file.isFile {
      tell(.leftOut(file, reason: "It is in no person's folder."))
    }
    self.init(people: albums.count, samples: [])
    let all = albums.enumerated().flatMap { person, files in files.map { Sample(path: $0, person: person) } }
    for (index, var sample) in all.enumerated() {
      let answer = try measure(sample.path, sample.subject)
      let face = answer["faces"].array?.first ?? .null
      let template = FaceTemplate(face["descriptor"].array?.compactMap(\.number) ?? [])
      sample.view = template.map { LiveFace.View($0, yaw: face["yaw"].number ?? 0) }
      sample.trouble = answer["detail"].string ?? "No face was found."
      // A stray file would count as a rejection, and a copy as a perfect match.
      let twin = samples.first {
        $0.person == sample.person && template != nil && $0.view?.template == template
      }
      if answer["error"].string == "unsupported" {
        tell(.leftOut(sample.path, reason: sample.trouble))
      } else if sample.subject == .frame {
        frames.append(sample)
      } else if let twin {
        tell(.leftOut(sample.path, reason: "It is the same picture as \(twin.path)."))
      } else {
        samples.append(sample)
      }
      tell(.measured(index + 1, of: all.count))
    }
  }
}

extension RawPath {
  /// Without what macOS and Windows leave in a folder.
  fileprivate func entries() throws -> [RawPath] {
    try visibleChildren().filter { !["__macosx", "thumbs.db", "desktop.ini"].contains($0.name.lowercased()) }
  }

  /// Its own files, then those of the folders in it.
  fileprivate func filesWithin() throws -> [RawPath] {
    let entries = try entries()
    return try entries.filter(\.isFile)
      + entries.filter { $0.isFolder && !$0.isLink }.flatMap { try $0.filesWithin() }
  }
}
