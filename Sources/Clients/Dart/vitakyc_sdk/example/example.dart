import 'package:vitakyc_sdk/vitakyc_sdk.dart';

/// [issueKycToken] asks the bank's own backend, as the signed-in customer.
Future<String> openAccount(Future<String> Function() issueKycToken) async {
  await VitaKyc.configure(
    VitaKycConfig(
      tenantId: const String.fromEnvironment('VITAKYC_TENANT_ID'),
      apiBase: const String.fromEnvironment('VITAKYC_API_BASE'),
      pinnedSha256: const String.fromEnvironment('VITAKYC_CERT_SHA256').split(','),
      sessionProvider: issueKycToken,
      locale: 'fr',
    ),
  );
  return switch (await VitaKyc.startOnboarding(productCode: 'COMPTE_COURANT')) {
    KycSubmitted(:final sessionId) => 'Dossier $sessionId envoyé',
    KycRejected(:final reasonText) => reasonText ?? 'Demande refusée',
    KycCancelled() => 'À bientôt',
    KycFailed(:final exception) => exception.code,
  };
}
