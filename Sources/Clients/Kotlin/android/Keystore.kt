package com.vitakyc.sdk

import android.security.keystore.KeyGenParameterSpec
import android.security.keystore.KeyProperties
import java.io.File
import java.security.KeyStore
import javax.crypto.AEADBadTagException
import javax.crypto.KeyGenerator
import javax.crypto.SecretKey
import javax.crypto.spec.SecretKeySpec

private const val PROVIDER = "AndroidKeyStore"
private const val ALIAS = "com.vitakyc.sdk"

/** Kept in [file] under a key that never leaves the Keystore, which is too slow to encrypt photos itself. */
@Synchronized
internal fun storageKey(file: File): SecretKey {
    val master = KeyStore.getInstance(PROVIDER).apply { load(null) }.getKey(ALIAS, null) as? SecretKey
    if (master != null && file.exists()) {
        try {
            return SecretKeySpec(master.unseal(file.readBytes(), ALIAS), "AES")
        } catch (_: AEADBadTagException) {
            // It was made under another key, so nothing that it protected can be read again.
        }
    }
    val key = KeyGenerator.getInstance("AES").apply { init(256) }.generateKey()
    file.replaceWith((master ?: newMasterKey()).seal(key.encoded, ALIAS))
    return key
}

private fun newMasterKey(): SecretKey {
    val purposes = KeyProperties.PURPOSE_ENCRYPT or KeyProperties.PURPOSE_DECRYPT
    val rules = KeyGenParameterSpec.Builder(ALIAS, purposes)
        .setBlockModes(KeyProperties.BLOCK_MODE_GCM)
        .setEncryptionPaddings(KeyProperties.ENCRYPTION_PADDING_NONE)
        .setKeySize(256)
        .build()
    return KeyGenerator.getInstance("AES", PROVIDER).apply { init(rules) }.generateKey()
}
