import 'exception.dart';
import 'json.dart';

sealed class KycResult {
  const KycResult();
}

final class KycSubmitted extends KycResult {
  const KycSubmitted(this.sessionId, this.status);

  final String sessionId;

  /// The session's, such as `submitted` or `approved`.
  final String status;
}

final class KycRejected extends KycResult {
  const KycRejected(this.sessionId, this.reason, this.reasonText);

  final String sessionId;

  /// A code. [reasonText] is for the customer.
  final String reason;
  final String? reasonText;
}

final class KycCancelled extends KycResult {
  const KycCancelled({required this.isResumable});

  /// The customer only put it off, and the draft is kept.
  final bool isResumable;
}

final class KycFailed extends KycResult {
  const KycFailed(this.exception);

  final KycException exception;
}

typedef KycEvent = ({String name, Fields payload});

/// `actions` are the turns of the head that a liveness check asks for, `left` or `right`.
typedef KycChallenge = ({String challenge, List<String> actions});

/// The submission's audit entry, and the proof that the log holds it.
typedef KycReceipt = ({String entry, String proof});

/// From the form in which the web journey gives it.
KycResult resultOf(Fields fields) => switch (fields['type']) {
  'submitted' => KycSubmitted(fields.text('sessionId'), fields.get('status') ?? 'submitted'),
  'rejected' => KycRejected(
    fields.text('sessionId'),
    fields.text('reason'),
    fields.get<String>('reasonText'),
  ),
  'cancelled' => KycCancelled(isResumable: fields['isResumable'] == true),
  _ => KycFailed(KycException(fields.child('error').text('code'), fields.child('error').text('message'))),
};
