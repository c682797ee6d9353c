import 'api.dart';
import 'draft.dart';
import 'exception.dart';
import 'json.dart';
import 'state.dart';
import 'upload.dart';

abstract interface class SenderListener {
  void sessionOpened();

  void changed();

  void refused(String step, KycException refusal);

  void halted(KycException failure);
}

/// Carries the draft to the appliance in the background, one step at a time and in the product's order.
final class Sender {
  Sender(this._api, this._draft, this._path, this._openRequest, this._listener);

  final Api _api;
  final Draft _draft;
  final String _path;
  final SenderListener _listener;

  /// The body that opens or resumes the session, for as long as it is still to be sent.
  Fields? _openRequest;
  Future<void>? _running;

  /// Ends once nothing more can be sent. After a failure, what waits is still in the draft.
  Future<void> run() => _running ??= Future.microtask(_carryAll);

  Future<void> _carryAll() async {
    try {
      if (_openRequest != null) await _openSession();
      // Nothing leaves the phone before consent, nor after the session has ended.
      while (_draft.isOpen && _draft.state('consent') != KycStepState.pending && _draft.outbox.isNotEmpty) {
        await _carry(_draft.outbox.first);
        _listener.changed();
      }
    } on KycException catch (failure) {
      _listener.halted(failure);
      rethrow;
    } finally {
      _running = null;
    }
  }

  Future<void> _openSession() async {
    final (session, config) = await _api.retrying(
      'sessions',
      (_) async => (await _api.json('PUT', _path, _openRequest), await _api.json('GET', 'v1/config')),
    );
    _openRequest = null;
    _draft
      ..adopt(session)
      ..limits = config.child('limits');
    await _draft.save();
    _listener.sessionOpened();
  }

  Future<void> _carry(Job job) async {
    bool isWanted() => _draft.outbox.contains(job);
    try {
      final body = {...job.body};
      for (final file in job.files) {
        if (isWanted()) await Upload(_api, _draft, file, isWanted, _listener.changed).send();
        body[file.field] = file.field == 'frames'
            ? [...body.list<String>('frames'), file.upload]
            : file.upload;
      }
      await _api.retrying('steps', (_) async {
        if (isWanted()) _draft.adopt(await _api.json('PUT', '$_path/steps/${job.step}', body));
      });
    } on KycException catch (refusal) {
      if (!refusal.isAboutContent) rethrow;
      // The cause may be a new consent text, or a session that was ended elsewhere.
      _draft.adopt(await _api.retrying('sessions', (_) => _api.json('GET', _path)));
      if (isWanted()) _listener.refused(job.step, refusal);
    }
    await _draft.remove([job]);
  }
}
