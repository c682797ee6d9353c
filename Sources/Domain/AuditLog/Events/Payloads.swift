import JSON
import Onboarding

/// Which evidence a member of staff looked at.
package struct EvidenceView: Sendable, Equatable {
  /// Nil for the portrait in a chip, which is part of a step and not an upload.
  package let upload: String?
  package let step: StepName?
  /// Nil if the file was sent as it was uploaded.
  package let convertedTo: MediaType?
  /// Only for a PDF.
  package let page: Int?

  package init(upload: String?, step: StepName? = nil, convertedTo: MediaType? = nil, page: Int? = nil) {
    self.upload = upload
    self.step = step
    self.convertedTo = convertedTo
    self.page = page
  }
}

/// A screening list that came into force or was removed.
package struct ListChange: Sendable, Equatable {
  package let name: String
  /// `sanctions` or `pep`.
  package let kind: String
  package let version: String
  package let count: Int
  /// For each other list that stays in force, by name, the index of the entry that imported it.
  package let others: [String: Int]
  /// The index of the previous change of any list. Nil for the first.
  package let previousChange: Int?
  /// The text encoding that was stated for the list's files, if any.
  package let encoding: String?

  package init(
    name: String, kind: String, version: String, count: Int, others: [String: Int], previousChange: Int?,
    encoding: String?
  ) {
    self.name = name
    self.kind = kind
    self.version = version
    self.count = count
    self.others = others
    self.previousChange = previousChange
    self.encoding = encoding
  }
}

/// The outcome of screening every open case against changed lists.
package struct Rescreening: Sendable, Equatable {
  /// The version of each list, by name.
  package let lists: JSON
  package let screened: Int
  package let hits: Int
  package let unreadable: Int

  package init(lists: JSON, screened: Int, hits: Int, unreadable: Int) {
    self.lists = lists
    self.screened = screened
    self.hits = hits
    self.unreadable = unreadable
  }
}

/// What a purge did, and on whose authority.
package struct PurgeManifest: Sendable, Equatable {
  package let proposedBy: String
  package let approvedBy: String?
  package let erased: [ErasedSession]
  /// The sessions that were proposed, and were no longer due.
  package let kept: [String]

  package init(proposedBy: String, approvedBy: String?, erased: [ErasedSession], kept: [String]) {
    self.proposedBy = proposedBy
    self.approvedBy = approvedBy
    self.erased = erased
    self.kept = kept
  }
}

/// A session that a purge erased, and why it was due.
package struct ErasedSession: Sendable, Equatable {
  package let id: String
  package let reason: Retention.Reason

  package init(id: String, reason: Retention.Reason) {
    self.id = id
    self.reason = reason
  }
}

/// What `audit restore` did to the database.
package struct LogRestore: Sendable, Equatable {
  /// Nil if the database had no valid head.
  package let databaseHead: TreeHead?
  package let restoredHead: TreeHead
  package let abandoned: [AbandonedBranch]
  package let entriesPutBack: Int
  package let linesDisplaced: Int
  package let caseCount: Int
  /// It may be cut short, since each case also has an entry of its own.
  package let cases: [String]
  /// The list versions that the log names and the database no longer holds.
  package let lostLists: [String]

  package init(
    databaseHead: TreeHead?, restoredHead: TreeHead, abandoned: [AbandonedBranch], entriesPutBack: Int,
    linesDisplaced: Int, caseCount: Int, cases: [String], lostLists: [String]
  ) {
    self.databaseHead = databaseHead
    self.restoredHead = restoredHead
    self.abandoned = abandoned
    self.entriesPutBack = entriesPutBack
    self.linesDisplaced = linesDisplaced
    self.caseCount = caseCount
    self.cases = cases
    self.lostLists = lostLists
  }
}

/// A history of the log that a restore gave up for another.
package struct AbandonedBranch: Sendable, Equatable {
  package let head: TreeHead
  /// How many entries it shares with the history that was kept.
  package let commonSize: Int

  package init(head: TreeHead, commonSize: Int) {
    self.head = head
    self.commonSize = commonSize
  }
}

/// A refused token, altered data or another fault that the security team must know of.
package struct SecurityAlert: Sendable, Equatable {
  package let code: String
  /// Our own wording, never text from a request.
  package let reason: String
  package let requestID: String?
  /// Only in a summary: the number of alerts that had no entry of their own.
  package let summarised: Int?

  package init(code: String, reason: String, requestID: String? = nil, summarised: Int? = nil) {
    self.code = code
    self.reason = reason
    self.requestID = requestID
    self.summarised = summarised
  }
}
