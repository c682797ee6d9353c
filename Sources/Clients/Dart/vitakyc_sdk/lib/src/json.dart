import 'dart:convert';
import 'dart:typed_data';

/// A JSON object, of strings, numbers, booleans, lists and maps.
typedef Fields = Map<String, Object?>;

/// Null unless the bytes are a JSON object.
Fields? parseObject(List<int>? bytes) {
  try {
    final Object? value = bytes == null ? null : jsonDecode(utf8.decode(bytes));
    return value is Fields ? value : null;
  } on FormatException {
    return null;
  }
}

Uint8List jsonBytes(Fields fields) => utf8.encode(jsonEncode(fields));

extension Members on Fields {
  T? get<T>(String name) => switch (this[name]) {
    final T value => value,
    _ => null,
  };

  String text(String name) => get<String>(name) ?? '';

  Fields child(String name) => get<Fields>(name) ?? {};

  List<T> list<T>(String name) => [...?get<List<Object?>>(name)?.whereType<T>()];
}
