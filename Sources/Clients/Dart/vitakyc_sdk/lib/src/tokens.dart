import 'dart:convert';

import 'config.dart';
import 'exception.dart';
import 'json.dart';
import 'scheduling.dart';

typedef Owner = ({String sub, String sessionId});

Owner? ownerIn(Fields? claims) => switch (claims) {
  {'sub': final String sub, 'kyc_session_id': final String id} when RegExp(r'^[\w-]{1,64}$').hasMatch(id) => (
    sub: sub,
    sessionId: id,
  ),
  _ => null,
};

/// The bank's token. Only the appliance verifies it; it is read here to learn whose session this is.
final class Tokens {
  Tokens(this._provider, Opening opening)
    : _currentUser = opening.currentUser,
      _fromLink = RegExp('[?&]t=([^&#]+)').firstMatch('${opening.link}')?[1];

  final Future<String> Function() _provider;
  final String? _currentUser;
  String? _fromLink;
  String? _token;
  Future<String?>? _asking;
  Owner? owner;

  /// Null if the provider failed. Requests that need one at the same time share one call to the bank.
  Future<String?> get() async => _token ?? await (_asking ??= _ask().whenComplete(() => _asking = null));

  /// Forgets an expired token, unless another request has already replaced it.
  void discard(String expired) {
    if (_token == expired) _token = null;
  }

  Future<String?> _ask() async {
    final token = (_fromLink ?? await askApp<String>(_provider))?.trim();
    _fromLink = null;
    if (token == null) return null;
    if (token.isEmpty) throw KycException('E_SESSION_EXPIRED', 'The bank gave no token.');
    final claimed = ownerIn(_claimsOf(token));
    if (claimed == null) {
      throw KycException('E_AUTH_INVALID', 'The token is not a JWT with a sub and a kyc_session_id.');
    }
    if (claimed.sub != (owner?.sub ?? _currentUser ?? claimed.sub)) {
      throw KycException('E_USER_MISMATCH', 'The token is for another user.');
    }
    if (claimed != (owner ??= claimed)) {
      throw KycException('E_SESSION_EXPIRED', 'The new token is for another session.');
    }
    return _token = token;
  }
}

Fields? _claimsOf(String token) {
  final claims = RegExp(r'^[\w=-]*\.([\w=-]+)[\w.=-]*$').firstMatch(token)?[1];
  try {
    return claims == null ? null : parseObject(base64Decode(base64.normalize(claims)));
  } on FormatException {
    return null;
  }
}
