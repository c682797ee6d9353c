package com.vitakyc.reactnative

import com.facebook.react.bridge.Arguments
import com.facebook.react.bridge.Promise
import com.facebook.react.bridge.ReactApplicationContext
import com.facebook.react.bridge.ReactContextBaseJavaModule
import com.facebook.react.bridge.ReactMethod
import com.facebook.react.bridge.UiThreadUtil
import com.facebook.react.jstasks.HeadlessJsTaskConfig
import com.facebook.react.jstasks.HeadlessJsTaskContext
import com.vitakyc.sdk.KycWrapperApi
import com.vitakyc.sdk.VitaKYC
import com.vitakyc.sdk.wrapper

@OptIn(KycWrapperApi::class)
class VitaKYCModule(private val app: ReactApplicationContext) : ReactContextBaseJavaModule(app) {
    private val wrapper = VitaKYC.wrapper({ app.currentActivity }, ::keepTimersRunning)
    private var task: Int? = null

    override fun getName() = "VitaKYC"

    @ReactMethod
    fun call(message: String, promise: Promise) {
        wrapper.call(message) { promise.resolve(it) }
    }

    /** The app's `sessionProvider` must work while the journey covers its activity. */
    private fun keepTimersRunning(isShown: Boolean) {
        UiThreadUtil.runOnUiThread {
            val tasks = HeadlessJsTaskContext.getInstance(app)
            task?.let { tasks.finishTask(it) }
            val endless = HeadlessJsTaskConfig("VitaKYC", Arguments.createMap(), 0, true)
            task = if (isShown) tasks.startTask(endless) else null
        }
    }
}
