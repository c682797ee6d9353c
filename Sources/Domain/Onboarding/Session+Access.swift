import Basics

/// Who may have a session, and how many they may open.
extension Session {
  package func isOwned(by applicant: Applicant) -> Bool { owner.isExactly(applicant.subject) }

  /// An erased session no longer knows its owner, and holds nothing of theirs.
  package func requireOwner(_ applicant: Applicant) throws(Refusal) {
    guard isOwned(by: applicant) || status == .erased else {
      throw Refusal.sessionOfAnotherUser
    }
  }

  /// `latest` are the times at which the same customer opened their last sessions, the newest first.
  package func requireWithinDailyLimit(_ limit: Int, after latest: [Timestamp]) throws(Refusal) {
    guard latest.count >= limit, case let wait = latest[limit - 1] + .days(1) - openedAt, wait > .zero else {
      return
    }
    throw Refusal.tooManySessions(limit: limit, wait: wait)
  }
}
