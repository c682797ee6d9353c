/// Act on [code]. The message is for a developer's log, and is scrubbed.
final class KycException implements Exception {
  KycException(this.code, String message, {this.status = 0, this.fields = const {}})
    : message = scrub(message);

  final String code;
  final String message;

  /// Of the appliance's reply, or 0 if the SDK itself refused.
  final int status;

  /// By field of a refused step, the reason.
  final Map<String, String> fields;

  @override
  String toString() => '$code: $message';
}

extension Causes on KycException {
  /// The appliance refused this content, and would take other content.
  bool get isAboutContent => const {400, 404, 409, 413, 415, 422}.contains(status) && code != 'E_UNAVAILABLE';
}

/// A failure that a later attempt may not meet. [retryAfter] is in milliseconds.
final class Passing implements Exception {
  const Passing([this.retryAfter = 0]);

  final int retryAfter;
}

KycException invalid(String message) => KycException('E_INVALID_INPUT', message);

KycException conflict(String message) => KycException('E_STATE_CONFLICT', message);

const _digit = r'[0-9\u0660-\u0669\u06F0-\u06F9]';
const _gap = r'[ .\-\u00A0\u202F\u200E\u200F]?';

// The longest forms come first, so that no shorter one leaves a part of them behind.
final _personal = RegExp(
  [
    r'eyJ[\w-]+\.[\w-]+\.[\w-]*',
    r'[^\s@]{1,64}@[^\s@]+\.[a-z]{2,}',
    r'\b[a-z]{2}\d{2}(?: ?[a-z\d]{4}){3,7}(?: ?\d{1,3})?',
    r'\b\d{2}[a-z]{2}\d{5}\b',
    '\\b[a-z]{1,2} ?$_digit{6,}',
    '\\+?$_digit(?:$_gap$_digit){7,}',
  ].join('|'),
  caseSensitive: false,
);

/// Hides tokens, e-mail addresses, IBANs, and passport, CIN and phone numbers. The text is cut short only
/// afterwards, so that the cut leaves no half of a number.
String scrub(String text) => _cut(_cut(text, 4000).replaceAll(_personal, '[redacted]'), 500);

String _cut(String text, int length) => String.fromCharCodes(text.runes.take(length));
