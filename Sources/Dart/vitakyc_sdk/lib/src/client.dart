import 'api.dart';
import 'config.dart';
import 'draft.dart';
import 'events.dart';
import 'exception.dart';
import 'flow.dart';
import 'host.dart';
import 'json.dart';
import 'onboarding.dart';
import 'scheduling.dart';
import 'tokens.dart';
import 'transport.dart';

typedef _Appliance = ({KycRegion region, Transport transport});

/// The SDK once it is configured. It has one onboarding open at a time.
final class Client {
  Client._(this.config, this.host, this._device) : _events = Events(config.onEvent);

  static Future<Client> make(VitaKycConfig config, KycHost host) async {
    final client = Client._(config, host, await host.ask('device'));
    switch (config) {
      case VitaKycConfig(:final tenantId?, :final apiBase?, regionProvider: null):
        await client._join((tenantId: tenantId, apiBase: apiBase));
      case VitaKycConfig(tenantId: null, apiBase: null, regionProvider: _?):
        requirePins(config.pinnedSha256);
      default:
        throw invalid('Give either tenantId and apiBase, or a regionProvider.');
    }
    return client;
  }

  final VitaKycConfig config;
  final KycHost host;
  final Fields _device;
  final Events _events;
  _Appliance? _appliance;
  Api? _api;
  Flow? _flow;
  int _closings = 0;

  Future<Onboarding> open(Opening opening) async {
    final flow = await _prepare(opening);
    try {
      await flow.reach();
      final state = flow.state;
      if ((opening.productCode ?? state.productCode) != state.productCode) {
        throw invalid("The bank's token is for ${state.productCode}, not ${opening.productCode}.");
      }
      if (state.result != null) {
        await flow.finish();
      } else {
        _events.emit('session.started', {'session_id': state.sessionId, 'product_code': state.productCode});
      }
      return onboardingOf(flow, config.chipReader);
    } on KycException {
      flow.close();
      rethrow;
    }
  }

  /// Closes what was open, and gives the way to the customer's appliance.
  Future<Api> connect(Opening opening) async {
    // Otherwise anybody could have a customer photograph their papers into a stranger's session.
    if (opening.link != null && opening.currentUser == null) {
      throw invalid('A link needs currentUser, to check whose it is.');
    }
    close();
    if (config.regionProvider case final provider?) await _chooseRegion(provider);
    // Another opening may have been made while the bank answered.
    close();
    final (:region, :transport) = _appliance!;
    void onRetry(String endpoint, int attempt, int delay) {
      _events.retry(endpoint, attempt, delay);
      tell(config.onWarning, attempt == 1 ? 'W_OFFLINE' : 'W_NETWORK_RETRY');
    }

    return _api = Api(region.tenantId, transport, Tokens(config.sessionProvider, opening), onRetry: onRetry);
  }

  void wake() => _api?.wake();

  void close() {
    _closings++;
    _flow?.close();
    _api?.close();
  }

  Future<Flow> _prepare(Opening opening) async {
    try {
      final api = await connect(opening);
      final (:sub, :sessionId) = await _findOwner(api, opening.currentUser);
      final storage = Compartment(host, 'session $sessionId $sub');
      final (draft, earlier) = (await Draft.load(storage), await storage.fields('events'));
      api.requireOpen();
      _events.keepIn(draft, [...?earlier?.list<Fields>('events')]);
      final device = {
        'platform': platformName,
        'os_version': ?_device['osVersion'],
        'rooted': config.isDeviceRooted || _device['isRooted'] == true,
        'nfc': config.chipReader != null,
      };
      final greeting = {'locale': config.locale, 'device': device};
      return _flow = Flow('v1/sessions/$sessionId', draft, api, _events, greeting, config.onWarning);
    } on KycException catch (failure) {
      // Unless it was closed, when the event would go to a later opening's session.
      if (failure.code != 'E_STATE_CONFLICT') _events.error(null, failure.code, failure.message);
      rethrow;
    }
  }

  Future<void> _chooseRegion(Future<KycRegion> Function() provider) async {
    final (memory, closings) = (Compartment(host, 'installation'), _closings);
    final last = await memory.fields('region');
    var region = await askApp<KycRegion>(provider);
    if (closings != _closings) throw conflict("A later opening took this one's place.");
    if (last != null) region ??= (tenantId: last.text('tenantId'), apiBase: last.text('apiBase'));
    if (region == null) throw KycException('E_UNAVAILABLE', 'regionProvider failed, and has never answered.');
    if (region != _appliance?.region) await _join(region);
    await memory.write('region', jsonBytes({'tenantId': region.tenantId, 'apiBase': region.apiBase}));
  }

  /// The native half keeps the installation's tenant, and refuses another.
  Future<void> _join(KycRegion region) async {
    final transport = Transport(region.apiBase, config.pinnedSha256, config.trustedCertificates, host.sha256);
    await host.ask('configure', {
      'tenantId': region.tenantId,
      'apiBase': region.apiBase,
      'pinnedSha256': config.pinnedSha256,
      'trustedCertificates': ?config.trustedCertificates,
      'isDeviceRooted': config.isDeviceRooted,
      'locale': config.locale,
      'theme': {'name': ?config.theme.name, 'primaryColor': ?config.theme.primaryColor},
      'chip': config.chipReader != null,
    });
    if (_appliance == null) {
      _events.emit('sdk.initialized', {
        'tenant_id': region.tenantId,
        'sdk_version': sdkVersion,
        'platform': platformName,
        'os_version': _device['osVersion'],
      });
    }
    _appliance = (region: region, transport: transport);
  }

  /// In a tunnel the bank cannot give a token, so the signed-in user's last session stands in for it.
  Future<Owner> _findOwner(Api api, String? currentUser) async {
    final memory = currentUser == null ? null : Compartment(host, 'user $currentUser');
    if (await api.tokens.get() == null) api.tokens.owner = ownerIn(await memory?.fields('last'));
    if (api.tokens.owner == null) await api.retrying('sessions', (_) => api.token());
    final owner = api.tokens.owner!;
    await memory?.write('last', jsonBytes({'sub': owner.sub, 'kyc_session_id': owner.sessionId}));
    return owner;
  }
}
