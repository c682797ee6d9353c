package com.vitakyc.sdk

import kotlinx.coroutines.Deferred
import kotlinx.coroutines.async

/** Carries the draft to the appliance in the background, one step at a time and in the product's order. */
internal class Sender(
    private val api: Api,
    private val draft: Draft,
    private val path: String,
    /** The body that opens or resumes the session, for as long as it is still to be sent. */
    private var openRequest: Fields?,
    private val listener: Listener
) {
    interface Listener {
        fun sessionOpened()

        fun changed()

        fun refused(step: String, refusal: KycException)

        fun halted(failure: KycException)
    }

    private var running: Deferred<Unit>? = null

    /** Ends once nothing more can be sent. After a failure, what waits is still in the draft. */
    fun run(): Deferred<Unit> = running ?: sdkScope.async { carryAll() }.also { running = it }

    private suspend fun carryAll() {
        try {
            openRequest?.let { openSession(it) }
            // Nothing leaves the phone before consent, nor after the session has ended.
            while (draft.isOpen && draft.state("consent") != StepState.PENDING) {
                carry(draft.outbox.firstOrNull() ?: break)
                listener.changed()
            }
        } catch (failure: KycException) {
            listener.halted(failure)
            throw failure
        } finally {
            running = null
        }
    }

    private suspend fun openSession(body: Fields) {
        val config = api.retrying("sessions") {
            val session = api.json("PUT", path, body)
            api.json("GET", "v1/config", isPublic = true).also { draft.session = session }
        }
        openRequest = null
        draft.limits = config.child("limits")
        draft.save()
        listener.sessionOpened()
    }

    private suspend fun carry(job: Job) {
        val isWanted = { job in draft.outbox }
        try {
            for (file in job.files) {
                if (isWanted()) Upload(api, draft, file, isWanted, listener::changed).send()
            }
            val (frames, others) = job.files.partition { it.field == "frames" }
            val body = job.body + others.map { it.field to it.upload } +
                if (frames.isEmpty()) emptyMap() else mapOf("frames" to frames.map { it.upload })
            api.retrying("steps") {
                if (isWanted()) draft.session = api.json("PUT", "$path/steps/${job.step}", body)
            }
        } catch (refusal: KycException) {
            if (!refusal.isAboutContent) throw refusal
            // The cause may be a new consent text, or a session that was ended elsewhere.
            draft.session = api.retrying("sessions") { api.json("GET", path) }
            if (isWanted()) listener.refused(job.step, refusal)
        }
        draft.remove(listOf(job))
    }
}
