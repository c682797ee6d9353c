// UTF-8 and base64, since React Native's engine has neither TextDecoder nor, before 0.74, atob.

export function utf8(text: string): Uint8Array {
  const escaped = encodeURIComponent(text).match(/%..|./g) ?? [];
  return Uint8Array.from(escaped, (each) =>
    each.length > 1 ? parseInt(each.slice(1), 16) : each.charCodeAt(0),
  );
}

/** Undefined unless the bytes are a JSON object. */
export function parseObject<Value>(bytes: Uint8Array | undefined): Value | undefined {
  try {
    const escaped = Array.from(bytes ?? [], (byte) => (byte < 16 ? "%0" : "%") + byte.toString(16));
    const value: unknown = JSON.parse(decodeURIComponent(escaped.join("")));
    return value && typeof value === "object" ? (value as Value) : undefined;
  } catch {
    return undefined;
  }
}

export function jsonBytes(value: unknown): Uint8Array {
  return utf8(JSON.stringify(value));
}

const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** Either alphabet, padded or not. */
export function fromBase64(text: string): Uint8Array {
  const bytes: number[] = [];
  let pending = 0;
  let bits = 0;
  for (const character of text.replace(/-/g, "+").replace(/_/g, "/")) {
    const value = digits.indexOf(character);
    if (value < 0) continue;
    pending = (pending << 6) | value;
    bits = bits + 6;
    if (bits >= 8) bytes.push((pending >> (bits -= 8)) & 255);
  }
  return Uint8Array.from(bytes);
}
