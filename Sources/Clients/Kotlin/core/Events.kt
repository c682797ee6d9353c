package com.vitakyc.sdk

import java.io.IOException
import java.text.SimpleDateFormat
import java.util.Date
import java.util.Locale
import java.util.TimeZone
import kotlinx.coroutines.Job
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.launch
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.sync.withLock

/** Days without a network must not fill the phone, nor the session's allowance of events. */
private const val MOST_HELD = 300

/** The fields that an app may fill with anything. */
private val freeTexts = setOf("message", "error_code", "capture_type")

/** Gives each event to the app at once, and to the appliance in batches once there is a session. */
internal class Events(private val onEvent: (KycEvent) -> Unit) {
    private val held = mutableListOf<Fields>()
    private var draft: Draft? = null
    private var api: Api? = null
    private var batch = 1
    private var timer: Job? = null
    private val sending = Mutex()

    // Locale.US, since an Arabic phone would write its own digits.
    private val time = SimpleDateFormat("yyyy-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.US)
        .apply { timeZone = TimeZone.getTimeZone("UTC") }

    fun emit(name: String, vararg members: Pair<String, Any?>) {
        val payload = members.mapNotNull { (key, value) ->
            value?.let { key to if (key in freeTexts) scrub("$it") else it }
        }.toMap()
        if (held.size >= MOST_HELD) {
            held.removeAt(maxOf(0, held.indexOfFirst { it["name"] == "network.retry" }))
        }
        held += mapOf("id" to randomId(), "name" to name, "at" to time.format(Date()), "payload" to payload)
        tell(onEvent, KycEvent(name, payload.toMap()))
        save()
        flushIn(2000)
    }

    fun retry(endpoint: String, attempt: Int, delay: Long) =
        emit("network.retry", "endpoint" to endpoint, "attempt" to attempt, "delay_ms" to delay)

    /** Takes up what an earlier run could not send. */
    fun keepIn(draft: Draft) {
        held.addAll(0, parseObject(draft.kept("events")?.decodeToString()).orEmpty().children("events"))
        this.draft = draft
    }

    fun sendThrough(api: Api, batch: Int) {
        this.api = api
        this.batch = batch
        flushIn(2000)
    }

    /** One attempt. Events never hold up an onboarding, and their failures make no events. */
    fun flush(): Job = sdkScope.launch {
        try {
            sending.withLock { while (held.isNotEmpty()) send(api ?: break, held.take(batch)) }
        } catch (_: IOException) {
            flushIn(15_000)
        } catch (_: KycException) {
            // Trying again with a refused token would only raise alerts.
        }
    }

    /** What is left stays in its own draft, and must not reach the next session. */
    fun detach() {
        if (draft != null) held.clear()
        timer?.cancel()
        timer = null
        draft = null
        api = null
    }

    private suspend fun send(api: Api, events: List<Fields>) {
        try {
            val body = mapOf("events" to events).toJson().toByteArray()
            api.send("POST", "v1/events", mapOf("Content-Type" to "application/json"), body)
        } catch (refusal: KycException) {
            if (!refusal.isAboutContent) throw refusal
        }
        held -= events.toSet()
        save()
    }

    private fun flushIn(delay: Long) {
        if (api == null || timer != null) return
        timer = sdkScope.launch {
            within(delay) { awaitCancellation() }
            timer = null
            flush()
        }
    }

    private fun save() = ifStorageAllows {
        draft?.keep("events", mapOf("events" to held).toJson().toByteArray())
    }
}
