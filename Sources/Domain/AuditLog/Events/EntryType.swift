/// The `type` of an entry, as it is stored. Use it to select entries, and `AuditEvent` to read one.
package enum EntryType: String, CaseIterable, Sendable {
  case stepRecorded = "step.recorded"
  case uploadCompleted = "upload.completed"
  case uploadDeleted = "upload.deleted"
  case challengeIssued = "challenge.issued"
  case sessionOpened = "session.opened"
  case sessionResumed = "session.resumed"
  case sessionSubmitted = "session.submitted"
  case sessionCancelled = "session.cancelled"
  case sessionExpired = "session.expired"

  case framesMeasured = "frames.measured"
  case checksCompleted = "checks.completed"
  case checksUpdated = "checks.updated"
  case checksWorsened = "checks.worsened"
  case sanctionsHit = "sanctions.hit"
  case caseAcknowledged = "case.acknowledged"
  case caseDecided = "case.decided"
  case caseConfirmed = "case.confirmed"
  case confirmationRefused = "case.confirmation_refused"

  case consentWithdrawn = "consent.withdrawn"
  case relationshipEnded = "relationship.ended"
  case relationshipResumed = "relationship.resumed"
  case holdPlaced = "hold.placed"
  case holdReleased = "hold.released"
  case sessionErased = "session.erased"

  case sessionRestored = "session.restored"
  case sessionCorrected = "session.corrected"
  case sessionReopened = "session.reopened"
  case reopeningEnded = "session.reopening_ended"
  case sessionLost = "session.lost"

  case caseViewed = "case.viewed"
  case evidenceViewed = "evidence.viewed"
  case casesSearched = "cases.searched"

  case listImported = "list.imported"
  case listRemoved = "list.removed"
  case rescreeningCompleted = "rescreening.completed"
  case policyAdopted = "policy.adopted"

  case purgeProposed = "purge.proposed"
  case purgeApproved = "purge.approved"
  case purgeCompleted = "purge.completed"

  case keyRotated = "key.rotated"
  case auditExported = "audit.exported"
  case auditRestored = "audit.restored"
  case securityAlert = "security.alert"
}
