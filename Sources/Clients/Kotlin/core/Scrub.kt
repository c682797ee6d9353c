package com.vitakyc.sdk

private const val DIGIT = "[0-9\u0660-\u0669\u06F0-\u06F9]"
private const val GAP = "[ .\\-\u00A0\u202F\u200E\u200F]?"

// Not \b, which on Android sees no boundary after an Arabic letter.
private const val START = "(?<![a-z0-9_])"

// The longest forms come first, so that no shorter one leaves a part of them behind.
private val personal = listOf(
    "eyJ[\\w-]+\\.[\\w-]+\\.[\\w-]*",
    "[^\\s@]{1,64}@[^\\s@]+\\.[a-z]{2,}",
    "$START[a-z]{2}\\d{2}(?: ?[a-z\\d]{4}){3,7}(?: ?\\d{1,3})?",
    "$START\\d{2}[a-z]{2}\\d{5}(?![a-z0-9_])",
    "$START[a-z]{1,2} ?$DIGIT{6,}",
    "\\+?$DIGIT(?:$GAP$DIGIT){7,}"
).joinToString("|").toRegex(RegexOption.IGNORE_CASE)

/**
 * Hides tokens, e-mail addresses, IBANs, and passport, CIN and phone numbers. The text is cut short only
 * afterwards, so that the cut leaves no half of a number.
 */
internal fun scrub(text: String) = personal.replace(text.take(4000), "[redacted]").take(500)
