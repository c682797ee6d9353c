extension Sessions {
  /// The sessions on legal hold, latest hold first. They come from the session index, so the database can hide
  /// none.
  package func held(below cursor: Int?, limit: Int) async throws -> (sessions: [Examined], next: Int?) {
    try await requiredIndex.catchUp()
    let holds = try await requiredIndex.read { try $0.holds(below: cursor ?? .max, limit: limit + 1) }
    let sessions = try await examine(ids: holds.prefix(limit).map(\.id)).filter {
      (try? $0.get()).map { $0.session.retention.heldSince != nil } ?? true
    }
    return (sessions, holds.count > limit ? holds[limit - 1].entry : nil)
  }
}
