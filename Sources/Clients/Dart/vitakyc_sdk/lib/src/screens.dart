import 'dart:convert';

import 'config.dart';
import 'host.dart';
import 'json.dart';
import 'results.dart';
import 'scheduling.dart';

/// The native SDK shows the journey. This is the app's side of it: tokens, the chip, and events.
Future<KycResult> present(KycHost host, VitaKycConfig config, Opening opening) async {
  // An answer with nothing in it says that the app failed.
  Future<void> answer(Fields question, Future<Object?>? Function() provider) async {
    final given = await askApp<Object?>(() async => jsonDecode(jsonEncode(await provider())));
    await host.ask('answer', {'id': question['id'], question.text('type'): ?given});
  }

  await host.ask('present', {
    'productCode': ?opening.productCode,
    'currentUser': ?opening.currentUser,
    'link': ?opening.link?.toString(),
  });
  while (true) {
    final message = await host.ask('next');
    switch (message['type']) {
      case 'token':
        answer(message, config.sessionProvider).ignore();
      case 'chip':
        answer(
          message,
          () => config.chipReader?.call(message.text('challenge'), message.child('identity')),
        ).ignore();
      case 'event':
        tell(config.onEvent, (name: message.text('name'), payload: message.child('payload')));
      case 'warning':
        tell(config.onWarning, message.text('code'));
      case 'result':
        return resultOf(message.child('result'));
    }
  }
}
