import 'dart:async';
import 'dart:convert';
import 'dart:ffi';
import 'dart:io';
import 'dart:typed_data';

import 'package:vitakyc_sdk/host.dart';

final _digest = DynamicLibrary.open('libcrypto.so.3')
    .lookupFunction<
      Pointer<Uint8> Function(Pointer<Uint8>, Size, Pointer<Uint8>),
      Pointer<Uint8> Function(Pointer<Uint8>, int, Pointer<Uint8>)
    >('SHA256');
final _allocate = DynamicLibrary.process()
    .lookupFunction<Pointer<Uint8> Function(Size), Pointer<Uint8> Function(int)>('malloc');

/// In the place of vitakyc_flutter: OpenSSL's digest, and the Kotlin SDK's native half in a JVM.
final class JvmHost extends KycHost {
  JvmHost(this._half, String settings) {
    _half.stdin.writeln(settings);
    _half.stderr.listen(stderr.add);
    _half.stdout.transform(utf8.decoder).transform(const LineSplitter()).listen((line) {
      final space = line.indexOf(' ');
      _waiting[int.parse(line.substring(0, space))].complete(line.substring(space + 1));
    });
  }

  final Process _half;
  final _waiting = <Completer<String>>[];

  @override
  List<int> sha256(List<int> bytes) {
    final input = _allocate(bytes.length)..asTypedList(bytes.length).setAll(0, bytes);
    return Uint8List.fromList(_digest(input, bytes.length, _allocate(32)).asTypedList(32));
  }

  @override
  Future<String> call(String message) {
    _half.stdin.add(utf8.encode('${_waiting.length} $message\n'));
    _waiting.add(Completer());
    return _waiting.last.future;
  }
}
