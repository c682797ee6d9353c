import 'package:crypto/crypto.dart' as crypto;
import 'package:flutter/services.dart';
import 'package:flutter/widgets.dart';
import 'package:vitakyc_sdk/host.dart';

final class FlutterKycHost extends KycHost {
  /// Flutter calls it before `main`.
  static void registerWith() => KycHost.current = FlutterKycHost();

  @override
  List<int> sha256(List<int> bytes) => crypto.sha256.convert(bytes).bytes;

  @override
  Future<String> call(String message) async {
    // An app may configure the SDK before `runApp`.
    WidgetsFlutterBinding.ensureInitialized();
    return (await const MethodChannel('vitakyc').invokeMethod<String>('call', message))!;
  }
}
