import 'dart:typed_data';

import 'host.dart';
import 'json.dart';
import 'scheduling.dart';
import 'state.dart';

final class QueuedFile {
  QueuedFile(Fields saved)
    : field = saved.text('field'),
      key = saved.text('key'),
      size = saved.get<int>('size') ?? 0,
      upload = saved.get<String>('upload'),
      losses = saved.get<int>('losses') ?? 0;

  final String field;

  /// Its name in storage.
  final String key;
  final int size;
  String? upload;

  /// How many uploads of it the appliance has forgotten.
  int losses;
  int sent = 0;

  Fields toJson() => {'field': field, 'key': key, 'size': size, 'upload': upload, 'losses': losses};
}

/// A step that the appliance does not have yet. It will reset the steps of [resets] when it gets it.
final class Job {
  Job(Fields saved)
    : step = saved.text('step'),
      body = saved.child('body'),
      files = [...saved.list<Fields>('files').map(QueuedFile.new)],
      resets = saved.list<String>('resets');

  final String step;
  final Fields body;
  final List<QueuedFile> files;
  final List<String> resets;

  Fields toJson() => {'step': step, 'body': body, 'files': files, 'resets': resets};
}

/// All that the phone keeps of one session, so that it outlives a tunnel or a dead battery.
final class Draft {
  Draft._(this._storage, Fields saved)
    : session = saved.child('session'),
      outbox = [...saved.list<Fields>('outbox').map(Job.new)],
      answers = saved.child('answers');

  static Future<Draft> load(Compartment storage) async =>
      Draft._(storage, await storage.fields('draft') ?? {});

  final Compartment _storage;

  /// As the appliance last gave it, and empty until then.
  Fields session;
  final List<Job> outbox;
  final Fields answers;

  /// It was wiped or closed, so a late reply must not write it again.
  bool isFrozen = false;

  List<String> get steps => [for (final step in session.list<Fields>('steps')) step.text('name')];

  bool get isOpen => const {'in_progress', 'needs_resubmission'}.contains(session['status']);

  Fields step(String name) =>
      session.list<Fields>('steps').where((step) => step['name'] == name).firstOrNull ?? {};

  /// A late reply must not undo the session's end either.
  void adopt(Fields reply) {
    if (!isFrozen) session = reply;
  }

  Future<void> save() => keep('draft', jsonBytes({'session': session, 'outbox': outbox, 'answers': answers}));

  Future<void> keep(String name, List<int>? bytes) async {
    if (!isFrozen) await _storage.write(name, bytes);
  }

  Future<Uint8List?> kept(String name) => _storage.read(name);

  Future<void> wipe() {
    isFrozen = true;
    outbox.clear();
    answers.clear();
    return _storage.clear();
  }

  KycStepState state(String name) => switch (step(name)['state']) {
    _ when outbox.any((job) => job.step == name) => KycStepState.queued,
    'completed' when !outbox.any((job) => job.resets.contains(name)) => KycStepState.completed,
    'completed' || 'pending' => KycStepState.pending,
    _ => KycStepState.skipped,
  };

  /// Takes the place of whatever waited for the same step, or was made for what this one replaces.
  Future<void> enqueue(String step, Fields body, List<(String, Uint8List)> files) async {
    final queued = <Fields>[];
    for (final (field, bytes) in files) {
      queued.add({'field': field, 'key': randomId(), 'size': bytes.length});
      await keep(queued.last.text('key'), bytes);
    }
    final job = Job({'step': step, 'body': body, 'files': queued, 'resets': _outdatedBy(step, body)});
    final replaced = [...outbox.where((other) => other.step == step || job.resets.contains(other.step))];
    outbox
      ..add(job)
      ..sort((one, other) => steps.indexOf(one.step) - steps.indexOf(other.step));
    answers[step] = body;
    await remove(replaced);
  }

  Future<void> remove(List<Job> jobs) async {
    outbox.removeWhere(jobs.contains);
    await save();
    for (final file in jobs.expand((job) => job.files)) {
      await keep(file.key, null);
    }
  }

  List<String> _outdatedBy(String step, Fields body) {
    final before = answers.get<Fields>('identity') ?? body;
    final isOtherDocument = ['document_type', 'document_number'].any((name) => before[name] != body[name]);
    return [
      if (step == 'selfie') 'liveness',
      if (step == 'identity' && isOtherDocument) ...['document', 'nfc'],
    ];
  }
}
