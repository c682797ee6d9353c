import 'flow.dart';
import 'json.dart';

/// What only an interface can know, turned into the events that feed the bank's drop-off figures.
final class KycReporter {
  KycReporter._(this._flow);

  final Flow _flow;
  final _poorCaptures = <String, int>{};
  int _livenessAttempts = 0;

  /// A closed flow says nothing, since its events would go to the next one's session.
  bool get _isLive => !_flow.draft.isFrozen;

  /// It counts once for each visit to a step, however often its screen is drawn.
  void started(String step) {
    if (_isLive) _flow.visit(step);
  }

  /// Such as `E_PERM_CAMERA`. The message is scrubbed.
  void error(String step, String code, String message) {
    if (_isLive) _flow.events.error(step, code, message);
  }

  /// [capture] is a step's name, `front` or `back`.
  void poorCapture(String capture) {
    final earlier = _poorCaptures.update(capture, (count) => count + 1, ifAbsent: () => 0);
    _emit('capture.quality.low', {'capture_type': capture, 'retry_count': earlier});
  }

  /// What the phone saw, with a [score] from 0 to 1. Only the appliance's check counts.
  void liveness({required bool isDetected, required double score}) {
    final name = isDetected ? 'liveness.detected' : 'liveness.failed';
    _emit(name, {'attempt': ++_livenessAttempts, if (score.isFinite) 'score': score});
  }

  /// The camera was lost mid-challenge. The step starts again, with a new challenge.
  void livenessInterrupted() {
    liveness(isDetected: false, score: 0);
    error('liveness', 'W_LIVENESS_INTERRUPTED', 'The app left the foreground.');
    if (_isLive) _flow.warn('W_LIVENESS_INTERRUPTED');
  }

  void _emit(String name, Fields payload) {
    if (_isLive) _flow.events.emit(name, payload);
  }
}

const reporterOf = KycReporter._;
