@file:JvmName("NativeHalf")

package com.vitakyc.sdk

/**
 * The Android half of the React Native and Dart runners. Its first line is their `configure` command.
 * Each later line is a number, a space and a call, and is answered under the same number.
 */
@OptIn(KycWrapperApi::class)
fun main() {
    val input = System.`in`.bufferedReader()
    val settings = checkNotNull(parseObject(input.readLine()))
    becomePhone(settings)
    val wrapper = KycWrapper { opening, onResult ->
        RemoteView(checkNotNull(settings.number("web_view")), opening, onResult).show()
    }
    for (line in input.lineSequence()) {
        val (number, call) = line.split(" ", limit = 2)
        wrapper.call(call) { say("$number $it") }
    }
    // The app was killed, and this is part of it.
    Runtime.getRuntime().halt(0)
}
