import AuditLog
import Onboarding
import Testing

struct ChangeChainTests {
  private func change(_ event: SessionEvent = .submitted, at index: Int, after previous: Int?) -> Entry {
    Entry(.sessionChanged(CaseChange(event, version: 1)), at: index, after: previous)
  }

  private func chain(_ entries: [Entry]) -> ChangeChain { entries.reduce(into: ChangeChain()) { $0.add($1) } }

  private var forked: [Entry] {
    [change(at: 1, after: nil), change(at: 2, after: 1), change(at: 3, after: 1), change(at: 4, after: 2)]
  }

  @Test func aReadDoesNotMoveTheChain() {
    let entries = [change(at: 1, after: nil), change(at: 4, after: 1), Entry(.caseViewed(version: 2), at: 5)]
    #expect(chain(entries) == ChangeChain(last: 4))
  }

  @Test func theFirstBreakIsRememberedThroughLaterChanges() {
    #expect(chain(forked + [change(at: 5, after: 4)]) == ChangeChain(last: 5, firstBreak: 3))
  }

  @Test func aChainCannotStartInTheMiddle() {
    #expect(chain([change(at: 4, after: 1)]).firstBreak == 4)
  }

  @Test func aRestoreMendsIt() {
    #expect(chain(forked + [change(.restored(rowVersion: 1), at: 5, after: 4)]) == ChangeChain(last: 5))
  }

  @Test func aLostSessionStartsAgain() {
    let lost = forked + [Entry(.sessionLost(lastChange: 4, lastStatus: nil), at: 5)]
    #expect(chain(lost) == ChangeChain())
    #expect(chain(lost + [change(.opened, at: 6, after: nil)]) == ChangeChain(last: 6))
    #expect(chain(lost + [change(at: 6, after: 4)]).firstBreak == 6)
  }
}
