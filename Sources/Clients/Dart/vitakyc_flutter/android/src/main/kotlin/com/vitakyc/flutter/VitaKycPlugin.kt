package com.vitakyc.flutter

import android.app.Activity
import com.vitakyc.sdk.KycWrapperApi
import com.vitakyc.sdk.VitaKYC
import com.vitakyc.sdk.wrapper
import io.flutter.embedding.engine.plugins.FlutterPlugin
import io.flutter.embedding.engine.plugins.activity.ActivityAware
import io.flutter.embedding.engine.plugins.activity.ActivityPluginBinding
import io.flutter.plugin.common.MethodChannel

@OptIn(KycWrapperApi::class)
class VitaKycPlugin :
    FlutterPlugin,
    ActivityAware {
    private var activity: Activity? = null
    private var channel: MethodChannel? = null

    override fun onAttachedToEngine(binding: FlutterPlugin.FlutterPluginBinding) {
        val wrapper = VitaKYC.wrapper({ activity })
        channel = MethodChannel(binding.binaryMessenger, "vitakyc").apply {
            setMethodCallHandler { call, result -> wrapper.call("${call.arguments}") { result.success(it) } }
        }
    }

    override fun onDetachedFromEngine(binding: FlutterPlugin.FlutterPluginBinding) {
        channel?.setMethodCallHandler(null)
    }

    override fun onAttachedToActivity(binding: ActivityPluginBinding) {
        activity = binding.activity
    }

    override fun onDetachedFromActivity() {
        activity = null
    }

    override fun onReattachedToActivityForConfigChanges(binding: ActivityPluginBinding) =
        onAttachedToActivity(binding)

    override fun onDetachedFromActivityForConfigChanges() = onDetachedFromActivity()
}
