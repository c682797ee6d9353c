const digit = "[0-9\\u0660-\\u0669\\u06F0-\\u06F9]";
const gap = "[ .\\-\\u00A0\\u202F\\u200E\\u200F]?";

// The longest forms come first, so that no shorter one leaves a part of them behind.
const personal = new RegExp(
  [
    "eyJ[\\w-]+\\.[\\w-]+\\.[\\w-]*",
    "[^\\s@]{1,64}@[^\\s@]+\\.[a-z]{2,}",
    "\\b[a-z]{2}\\d{2}(?: ?[a-z\\d]{4}){3,7}(?: ?\\d{1,3})?",
    "\\b\\d{2}[a-z]{2}\\d{5}\\b",
    `\\b[a-z]{1,2} ?${digit}{6,}`,
    `\\+?${digit}(?:${gap}${digit}){7,}`,
  ].join("|"),
  "gi",
);

/** Hides tokens, e-mail addresses, IBANs, and passport, CIN and phone numbers. */
export function scrub(text: string): string {
  // Truncate to the final length only after redacting, so that half of a number cannot escape the patterns.
  return text.slice(0, 4000).replace(personal, "[redacted]").slice(0, 500);
}
