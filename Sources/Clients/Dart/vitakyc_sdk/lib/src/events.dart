import 'dart:async';
import 'dart:math';

import 'api.dart';
import 'draft.dart';
import 'exception.dart';
import 'json.dart';
import 'results.dart';
import 'scheduling.dart';

/// Days without a network must not fill the phone, nor the session's allowance of events.
const _mostHeld = 300;

/// The fields that an app may fill with anything.
const _freeTexts = {'message', 'error_code', 'capture_type'};

/// Gives each event to the app at once, and to the appliance in batches once there is a session.
final class Events {
  Events(this._onEvent);

  final void Function(KycEvent)? _onEvent;
  final _held = <Fields>[];
  Draft? _draft;
  ({Api api, int batch})? _outlet;
  Timer? _timer;
  Future<void> _sending = Future.value();

  void emit(String name, Fields members) {
    final payload = {
      for (final MapEntry(:key, :value) in members.entries)
        if (value != null) key: _freeTexts.contains(key) ? scrub('$value') : value,
    };
    if (_held.length >= _mostHeld) {
      _held.removeAt(max(0, _held.indexWhere((event) => event['name'] == 'network.retry')));
    }
    final at = DateTime.fromMillisecondsSinceEpoch(now(), isUtc: true).toIso8601String();
    _held.add({'id': randomId(), 'name': name, 'at': at, 'payload': payload});
    tell(_onEvent, (name: name, payload: <String, Object?>{...payload}));
    _save();
    _flushIn(2000);
  }

  void retry(String endpoint, int attempt, int delay) =>
      emit('network.retry', {'endpoint': endpoint, 'attempt': attempt, 'delay_ms': delay});

  void error(String? step, String code, String message) =>
      emit('step.error', {'step_name': step, 'error_code': code, 'message': message});

  /// Takes up what an earlier run could not send.
  void keepIn(Draft draft, List<Fields> earlier) {
    _held.insertAll(0, earlier);
    _draft = draft;
  }

  void sendThrough(Api api, int batch) {
    _outlet = (api: api, batch: batch);
    _flushIn(2000);
  }

  /// One attempt. Events never hold up an onboarding, and their failures make no events.
  Future<void> flush() => _sending = _sending.then((_) async {
    try {
      for (var outlet = _outlet; outlet != null && _held.isNotEmpty; outlet = _outlet) {
        await _send(outlet.api, [..._held.take(outlet.batch)]);
      }
    } on Passing {
      _flushIn(15000);
    } on KycException {
      // Trying again with a refused token would only raise alerts.
    }
  });

  /// What is left stays in its own draft, and must not reach the next session.
  void detach() {
    if (_draft != null) _held.clear();
    _timer?.cancel();
    _draft = _outlet = _timer = null;
  }

  Future<void> _send(Api api, List<Fields> events) async {
    try {
      await api.send('POST', 'v1/events', jsonType, jsonBytes({'events': events}));
    } on KycException catch (refusal) {
      if (!refusal.isAboutContent) rethrow;
    }
    _held.removeWhere(events.contains);
    _save();
  }

  void _flushIn(int delay) {
    if (_outlet == null) return;
    _timer ??= Timer(wait(delay), () {
      _timer = null;
      unawaited(flush());
    });
  }

  void _save() => _draft?.keep('events', jsonBytes({'events': _held})).ignore();
}
