package com.vitakyc.sdk

import java.io.IOException
import kotlinx.coroutines.Deferred
import kotlinx.coroutines.async

internal class Owner(val sub: String, val sessionId: String) {
    fun toFields() = mapOf("sub" to sub, "kyc_session_id" to sessionId)

    companion object {
        fun of(claims: Fields?): Owner? {
            val id = claims?.text("kyc_session_id")?.takeIf(Regex("[A-Za-z0-9_-]{1,64}")::matches)
            return Owner(claims?.text("sub") ?: return null, id ?: return null)
        }
    }
}

/** The bank's token. Only the appliance verifies it; it is read here to learn whose session this is. */
internal class Tokens(private val provider: suspend () -> String, private val opening: Opening) {
    var owner: Owner? = null
    private var fromLink = opening.linkToken
    private var token: String? = null
    private var asking: Deferred<String>? = null

    /** Requests made at the same time share one call to the bank, whose failure is an IOException. */
    suspend fun get(): String =
        token ?: (asking?.takeIf { it.isActive } ?: sdkScope.async { ask() }.also { asking = it }).await()

    /** Forgets an expired token, unless another request has already replaced it. */
    fun discard(expired: String) {
        if (token == expired) token = null
    }

    /** A new one, whatever is held. */
    suspend fun ask(): String {
        val given = (fromLink ?: askApp(provider))?.trim() ?: throw IOException("sessionProvider failed.")
        fromLink = null
        if (given.isEmpty()) throw KycException("E_SESSION_EXPIRED", "The bank gave no token.")
        val claims = given.takeIf(Regex("[A-Za-z0-9_.=-]+")::matches)?.split(".")?.getOrNull(1)
        val claimed = Owner.of(parseObject(claims?.let(::fromBase64)?.decodeToString()))
            ?: throw KycException("E_AUTH_INVALID", "The token is not a JWT with a sub and a kyc_session_id.")
        if (claimed.sub != (owner?.sub ?: opening.currentUser ?: claimed.sub)) {
            throw KycException("E_USER_MISMATCH", "The token is for another user.")
        }
        if (claimed.sessionId != (owner ?: claimed).sessionId) {
            throw KycException("E_SESSION_EXPIRED", "The new token is for another session.")
        }
        owner = claimed
        token = given
        return given
    }
}
