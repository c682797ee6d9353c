package com.vitakyc.sdk

import java.io.IOException
import java.text.ParsePosition
import java.text.SimpleDateFormat
import java.util.Locale
import kotlin.random.Random
import kotlinx.coroutines.CompletableDeferred

/** A failure that a later attempt may not meet. */
private class Passing(val retryAfter: Long = 0) : IOException("The appliance cannot answer just now.")

/** 1 s, 2 s, 4 s and so on up to 60 s. Jitter takes off up to a fifth, to spread the phones out. */
internal fun backoff(attempt: Int) =
    (minOf(60_000, 1000 shl minOf(attempt - 1, 6)) * (1 - Random.nextDouble() / 5)).toLong()

/** Requests to the appliance, with the token renewed and the network's failures waited out. */
internal class Api(val tenantId: String, val transport: Transport, val tokens: Tokens) {
    var onRetry: (endpoint: String, attempt: Int, delay: Long) -> Unit = { _, _, _ -> }
    var onAnswer = {}
    var wasAccepted = false
        private set
    var isClosed = false
        private set

    /** Each wait, with the time before which the appliance does not want to be asked. */
    private val sleepers = mutableMapOf<CompletableDeferred<Unit>, Long>()

    /** Runs [work] until it succeeds, or fails with a [KycException]. */
    suspend fun <T> retrying(endpoint: String, work: suspend (progressed: () -> Unit) -> T): T {
        var attempt = 1
        while (true) {
            try {
                return work { attempt = 1 }
            } catch (failure: IOException) {
                requireOpen()
                val asked = (failure as? Passing)?.retryAfter ?: 0
                val delay = maxOf(asked, backoff(attempt))
                onRetry(endpoint, attempt++, delay)
                sleep(delay, System.currentTimeMillis() + asked)
            }
        }
    }

    /** One attempt. A reply that is not JSON is most likely a proxy's maintenance page. */
    suspend fun json(
        method: String,
        path: String,
        json: Fields? = null,
        headers: Map<String, String> = emptyMap(),
        isPublic: Boolean = false
    ): Fields {
        val type = if (json == null) emptyMap() else mapOf("Content-Type" to "application/json")
        return send(method, path, headers + type, json?.toJson()?.toByteArray(), isPublic).json
            ?: throw Passing()
    }

    /** One attempt, and one more with a new token. [path] starts below `apiBase`. */
    suspend fun send(
        method: String,
        path: String,
        headers: Map<String, String> = emptyMap(),
        body: ByteArray? = null,
        isPublic: Boolean = false
    ): Reply {
        var wasRenewed = false
        while (true) {
            requireOpen()
            val token = if (isPublic) null else token()
            val all = mutableMapOf(
                "X-VitaKYC-SDK" to RELEASE,
                "X-Tenant-Id" to tenantId
            )
            if (token != null) all["Authorization"] = "Bearer $token"
            val reply = transport.send(method, "${transport.apiBase}/$path", all + headers, body)
            if (reply.status >= 500 || reply.status == 408 || reply.status == 429) throw passing(reply)
            onAnswer()
            if (reply.status < 300) return reply.also { if (token != null) wasAccepted = true }
            val refusal = refusalIn(reply)
            if (refusal.code != "E_SESSION_EXPIRED" || token == null) throw refusal
            tokens.discard(token)
            if (wasRenewed) throw refusal
            wasRenewed = true
        }
    }

    /** A provider fails alike in a tunnel and for a signed-out customer. The appliance tells which. */
    suspend fun token(): String = orNullIfOffline { tokens.get() } ?: run {
        send("GET", "v1/config", isPublic = true)
        orNullIfOffline { tokens.get() } ?: throw KycException("E_SESSION_EXPIRED", "sessionProvider failed.")
    }

    /** Ends the waits now, as when the network is back, except those that the appliance asked for. */
    fun wake() {
        for ((alarm, earliest) in sleepers.toList()) {
            if (isClosed || earliest <= System.currentTimeMillis()) alarm.complete(Unit)
        }
    }

    fun close() {
        isClosed = true
        wake()
    }

    fun requireOpen() {
        if (isClosed) throw KycException("E_STATE_CONFLICT", "The onboarding is closed.")
    }

    private suspend fun sleep(milliseconds: Long, earliest: Long) {
        val alarm = CompletableDeferred<Unit>()
        sleepers[alarm] = earliest
        try {
            within(milliseconds) { alarm.await() }
        } finally {
            sleepers -= alarm
        }
    }
}

internal inline fun <T> orNullIfOffline(work: () -> T): T? = try {
    work()
} catch (_: IOException) {
    null
}

private fun passing(reply: Reply): Exception {
    val header = reply.headers["retry-after"].orEmpty()
    val date = SimpleDateFormat("EEE, dd MMM yyyy HH:mm:ss zzz", Locale.US).parse(header, ParsePosition(0))
    val wait = header.toIntOrNull()?.times(1000L) ?: date?.time?.minus(System.currentTimeMillis()) ?: 0
    // The day's limit on sessions is no reason to keep a customer before a spinner.
    return if (reply.status == 429 && wait > 300_000) refusalIn(reply) else Passing(wait.coerceIn(0, 300_000))
}

private fun refusalIn(reply: Reply): KycException {
    val problem = reply.json.orEmpty()
    // A reply to HEAD has no body, so its status must do.
    val code = problem.text("code") ?: when (reply.status) {
        401 -> "E_SESSION_EXPIRED"
        404 -> "E_NOT_FOUND"
        409 -> "E_STATE_CONFLICT"
        413 -> "E_TOO_LARGE"
        415 -> "E_UNSUPPORTED_MEDIA"
        426 -> "E_SDK_OUTDATED"
        else -> "E_UNAVAILABLE"
    }
    val fields = problem.children("errors").associate { "${it["field"]}" to "${it["reason"]}" }
    return KycException(
        code,
        problem.text("detail") ?: "The answer was ${reply.status}.",
        reply.status,
        fields
    )
}
