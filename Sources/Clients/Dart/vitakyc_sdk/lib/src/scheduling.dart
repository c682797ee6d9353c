import 'dart:async';
import 'dart:math';

/// The conformance suite divides every wait by this.
int clockSpeed = 1;

final random = Random.secure();

int now() => DateTime.now().millisecondsSinceEpoch;

String randomId() => [for (var part = 0; part < 4; part++) random.nextInt(1 << 32).toRadixString(36)].join();

Duration wait(int milliseconds) => Duration(microseconds: milliseconds * 1000 ~/ clockSpeed);

/// Stops waiting after that long. The work goes on.
Future<void> within(int milliseconds, Future<void> work) =>
    work.timeout(wait(milliseconds), onTimeout: () {});

/// Calls one of the app's providers, and gives null if it fails in any way.
Future<T?> askApp<T>(FutureOr<T> Function() provider) async {
  try {
    return await provider();
  } catch (_) {
    return null;
  }
}

/// Calls one of the app's listeners, whose own mistake must not end an onboarding.
void tell<T>(void Function(T)? listener, T value) => unawaited(askApp<void>(() => listener?.call(value)));
