import 'client.dart';
import 'config.dart';
import 'exception.dart';
import 'host.dart';
import 'onboarding.dart';
import 'results.dart';
import 'screens.dart';

/// The SDK's entry point. Its failures are [KycException]s.
abstract final class VitaKyc {
  static const version = sdkVersion;

  static Client? _configured;

  static Client get _client => _configured ?? (throw conflict('Await VitaKyc.configure first.'));

  /// Sends nothing. The first tenant that an installation is given is the only one that it takes.
  static Future<void> configure(VitaKycConfig config) async {
    final host = KycHost.current;
    if (host == null) throw KycException('E_UNAVAILABLE', "Add vitakyc_flutter to the app's dependencies.");
    final client = await Client.make(config, host);
    _configured?.close();
    _configured = client;
  }

  /// Shows the whole journey over the app. A failure is a [KycFailed]. The parameters are those of [open].
  static Future<KycResult> startOnboarding({String? productCode, String? currentUser, Uri? link}) async {
    final opening = (productCode: productCode, currentUser: currentUser, link: link);
    try {
      final client = _client;
      await client.connect(opening);
      return await present(client.host, client.config, opening);
    } on KycException catch (failure) {
      return KycFailed(failure);
    }
  }

  /// Opens or resumes the token's session, for a bank that draws its own screens. With no network, it gives
  /// the draft that the phone holds, or else waits. It closes any flow that was open.
  ///
  /// [productCode] is checked against the session, whose product the token decides. [currentUser] is the
  /// signed-in customer's `sub`: a token for anybody else is `E_USER_MISMATCH`. The `t` of a deep [link] is
  /// the first token, and needs [currentUser].
  static Future<Onboarding> open({String? productCode, String? currentUser, Uri? link}) async =>
      _client.open((productCode: productCode, currentUser: currentUser, link: link));

  /// Has an open flow try again now, rather than at the end of its wait.
  static void networkReturned() => _configured?.wake();
}
