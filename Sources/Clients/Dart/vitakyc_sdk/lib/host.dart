/// For `vitakyc_flutter`, which supplies what Dart alone lacks. It may change in any release.
library;

export 'src/host.dart' show KycHost;
