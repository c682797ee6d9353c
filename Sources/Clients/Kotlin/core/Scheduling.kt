package com.vitakyc.sdk

import java.util.concurrent.Executors
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.async
import kotlinx.coroutines.withTimeoutOrNull

/** All of the SDK's state belongs to this one thread, so nothing needs a lock. */
internal val sdkThread =
    Executors.newSingleThreadExecutor { Thread(it, "VitaKYC").apply { isDaemon = true } }
        .asCoroutineDispatcher()

internal val sdkScope = CoroutineScope(SupervisorJob() + sdkThread)

/** The conformance suite divides every wait by this. */
@Volatile internal var clockSpeed = 1

/** Null if the work has not ended in time. */
internal suspend fun <T> within(milliseconds: Long, work: suspend () -> T): T? =
    withTimeoutOrNull(maxOf(1, milliseconds / clockSpeed)) { work() }

/** Calls one of the app's providers, which may block, and gives null if it fails in any way. */
internal suspend fun <T> askApp(provider: suspend () -> T): T? =
    sdkScope.async(Dispatchers.IO) { runCatching { provider() }.getOrNull() }.await()

/** Calls one of the app's listeners, whose own mistake must not end an onboarding. */
internal fun <T> tell(listener: (T) -> Unit, value: T) {
    runCatching { listener(value) }
}
