package com.vitakyc.sdk

import kotlinx.coroutines.launch

/** What only an interface can know, turned into the events that feed the bank's drop-off figures. */
public class KycReporter internal constructor(
    private val events: Events,
    private val draft: Draft,
    private val warn: (String) -> Unit
) {
    private val startedAt = mutableMapOf<String, Long>()
    private val poorCaptures = mutableMapOf<String, Int>()
    private var livenessAttempts = 0

    /** It counts once for each visit to a step, however often its screen is drawn. */
    public fun started(step: String): Unit = later { start(step) }

    /** Such as `E_PERM_CAMERA`. The message is scrubbed. */
    public fun error(step: String, code: String, message: String): Unit = later { fail(step, code, message) }

    /** [capture] is a step's name, `front` or `back`. */
    public fun poorCapture(capture: String): Unit = later {
        val earlier = poorCaptures[capture] ?: 0
        poorCaptures[capture] = earlier + 1
        events.emit("capture.quality.low", "capture_type" to capture, "retry_count" to earlier)
    }

    /** What the phone saw, with a [score] from 0 to 1. Only the appliance's check counts. */
    public fun liveness(isDetected: Boolean, score: Double): Unit = later {
        val name = if (isDetected) "liveness.detected" else "liveness.failed"
        events.emit(name, "attempt" to ++livenessAttempts, "score" to score.takeIf { it.isFinite() })
    }

    /** The camera was lost mid-challenge. The step starts again, with a new challenge. */
    public fun livenessInterrupted() {
        liveness(false, 0.0)
        error("liveness", "W_LIVENESS_INTERRUPTED", "The app left the foreground.")
        later { warn("W_LIVENESS_INTERRUPTED") }
    }

    internal fun complete(step: String) {
        val duration = (System.nanoTime() - start(step)) / 1_000_000
        startedAt -= step
        events.emit("step.completed", "step_name" to step, "duration_ms" to duration)
    }

    internal fun fail(step: String?, code: String, message: String?) =
        events.emit("step.error", "step_name" to step, "error_code" to code, "message" to message)

    private fun start(step: String) = startedAt.getOrPut(step) {
        val index = draft.session.children("steps").find { it["name"] == step }?.get("index")
        events.emit("step.started", "step_name" to step, "step_index" to index)
        System.nanoTime()
    }

    /** A closed flow says nothing, since its events would go to the next one's session. */
    private fun later(work: () -> Unit) {
        sdkScope.launch { if (!draft.isFrozen) work() }
    }
}
