package com.vitakyc.sdk

public sealed class KycResult {
    /** [status] is the session's, such as `submitted` or `approved`. */
    public data class Submitted(val sessionId: String, val status: String) : KycResult()

    /** [reason] is a code, and [reasonText] is for the customer. */
    public data class Rejected(val sessionId: String, val reason: String, val reasonText: String?) :
        KycResult()

    /** It [isResumable] if the customer only put it off, and the draft is kept. */
    public data class Cancelled(val isResumable: Boolean) : KycResult()

    public data class Error(val exception: KycException) : KycResult()
}

/**
 * Act on [code]. The message is for a developer's log, and is scrubbed.
 *
 * @property fields by field of a refused step, the reason.
 */
public class KycException internal constructor(
    public val code: String,
    message: String,
    internal val status: Int = 0,
    public val fields: Map<String, String> = emptyMap()
) : Exception(scrub(message)) {
    /** The appliance refused this content, and would take other content. */
    internal val isAboutContent get() = status in setOf(400, 404, 409, 413, 415, 422) &&
        code != "E_UNAVAILABLE"

    override fun toString(): String = "$code: $message"
}

public data class KycEvent(val name: String, val payload: Map<String, Any>)

/** [actions] are the turns of the head that a liveness check asks for, `left` or `right`. */
public data class KycChallenge(val challenge: String, val actions: List<String>)

/** The submission's audit entry, and the proof that the log holds it. */
public data class KycReceipt(val entry: String, val proof: String)

internal fun invalid(message: String) = KycException("E_INVALID_INPUT", message)

/** In the form that the web journey gives it, which also crosses to an activity's caller and to wrappers. */
internal fun KycResult.toFields(): Fields = when (this) {
    is KycResult.Submitted -> mapOf("type" to "submitted", "sessionId" to sessionId, "status" to status)
    is KycResult.Rejected ->
        mapOf("type" to "rejected", "sessionId" to sessionId, "reason" to reason, "reasonText" to reasonText)
    is KycResult.Cancelled -> mapOf("type" to "cancelled", "isResumable" to isResumable)
    is KycResult.Error ->
        mapOf("type" to "error", "error" to mapOf("code" to exception.code, "message" to exception.message))
}

internal fun resultOf(fields: Fields): KycResult {
    val sessionId = fields.text("sessionId").orEmpty()
    val error = fields.child("error")
    return when (fields.text("type")) {
        "submitted" -> KycResult.Submitted(sessionId, fields.text("status") ?: "submitted")
        "rejected" -> KycResult.Rejected(
            sessionId,
            fields.text("reason").orEmpty(),
            fields.text("reasonText")
        )
        "cancelled" -> KycResult.Cancelled(fields["isResumable"] == true)
        else -> KycResult.Error(
            KycException(error.text("code") ?: "E_UNAVAILABLE", error.text("message").orEmpty())
        )
    }
}
