package com.vitakyc.sdk

import java.io.File
import java.io.FileOutputStream
import java.io.IOException
import javax.crypto.AEADBadTagException
import javax.crypto.Cipher
import javax.crypto.SecretKey
import javax.crypto.spec.GCMParameterSpec
import okio.ByteString

/** A day more than a draft lasts by default. */
private const val LIFETIME = 8 * 86_400_000L
private const val NONCE_BYTES = 12
private const val TAG_BYTES = 16
private const val CIPHER = "AES/GCM/NoPadding"

/** Files under AES-GCM, in compartments. A failure of the disk or of the Keystore is `E_UNAVAILABLE`. */
internal class Vault(private val device: KycDevice) {
    private val key by lazy(device.key)

    /** [title] is a kind, then perhaps words that hold a customer's `sub`, so it is stored only as a hash. */
    inner class Compartment(title: String) {
        private val folder =
            File(
                device.folder,
                title.substringBefore(' ') + "-" + ByteString.encodeUtf8(title).sha256().hex()
            )

        /** What no longer decrypts is null. What cannot be read just now throws, so nothing replaces it. */
        operator fun get(name: String): ByteArray? = onStorage("read") {
            val sealed = File(folder, name).takeIf { it.exists() }?.readBytes()
            try {
                sealed?.takeIf { it.size >= NONCE_BYTES + TAG_BYTES }?.let { key.unseal(it, label(name)) }
            } catch (_: AEADBadTagException) {
                null
            }
        }

        /** Null deletes. */
        operator fun set(name: String, bytes: ByteArray?) {
            val file = File(folder, name)
            onStorage("written") {
                if (bytes == null) file.delete() else file.replaceWith(key.seal(bytes, label(name)))
            }
        }

        fun fields(name: String): Fields? = parseObject(this[name]?.decodeToString())

        fun keep(name: String, fields: Fields) = set(name, fields.toJson().toByteArray())

        fun clear() {
            folder.deleteRecursively()
        }

        private fun label(name: String) = "${folder.name}/$name"
    }

    /** Deletes the drafts that a customer never came back to. */
    fun sweep() {
        for (folder in device.folder.listFiles().orEmpty()) {
            val isPersonal = folder.name.substringBefore('-') in setOf("session", "user")
            if (isPersonal && folder.lastModified() < System.currentTimeMillis() - LIFETIME) {
                folder.deleteRecursively()
            }
        }
    }
}

/** For what is worth going on without, as on a full phone. */
internal inline fun <T> ifStorageAllows(work: () -> T): T? = try {
    work()
} catch (_: KycException) {
    null
}

/** The Keystore fails with exceptions of many kinds. */
private fun <T> onStorage(action: String, work: () -> T): T = try {
    work()
} catch (failure: Exception) {
    throw KycException("E_UNAVAILABLE", "The phone's storage cannot be $action: $failure")
}

/** The provider draws the nonce, as Android's Keystore insists. */
internal fun SecretKey.seal(bytes: ByteArray, label: String): ByteArray {
    val cipher = Cipher.getInstance(CIPHER)
    cipher.init(Cipher.ENCRYPT_MODE, this)
    cipher.updateAAD(label.toByteArray())
    return cipher.iv + cipher.doFinal(bytes)
}

internal fun SecretKey.unseal(sealed: ByteArray, label: String): ByteArray {
    val cipher = Cipher.getInstance(CIPHER)
    cipher.init(Cipher.DECRYPT_MODE, this, GCMParameterSpec(8 * TAG_BYTES, sealed, 0, NONCE_BYTES))
    cipher.updateAAD(label.toByteArray())
    return cipher.doFinal(sealed, NONCE_BYTES, sealed.size - NONCE_BYTES)
}

/** A dead battery leaves the old content or the new, and never a part. */
internal fun File.replaceWith(bytes: ByteArray) {
    val next = File("$path.new")
    parentFile?.mkdirs()
    try {
        FileOutputStream(next).use {
            it.write(bytes)
            it.fd.sync()
        }
        if (!next.renameTo(this)) throw IOException("The file could not be replaced.")
    } finally {
        next.delete()
    }
}
