package example

import android.app.Activity
import android.app.Application
import android.content.Intent
import android.os.Bundle
import android.widget.Toast
import com.vitakyc.sdk.Fields
import com.vitakyc.sdk.KycResult
import com.vitakyc.sdk.VitaKYC
import com.vitakyc.sdk.VitaKYCConfig
import com.vitakyc.sdk.VitaKYCTheme
import com.vitakyc.sdk.onboardingIntent
import com.vitakyc.sdk.resultFrom

private const val REQUEST_KYC = 1

abstract class BankApp : Application() {
    /** Asks the bank's own backend, as the signed-in customer. */
    abstract suspend fun issueKycToken(): String

    override fun onCreate() {
        super.onCreate()
        VitaKYC.configure(
            VitaKYCConfig(
                tenantId = "TN-BANQUEX",
                apiBase = "https://mobile.banquex.example/kyc",
                // As `vitakyc pki pin` prints them: the proxy's key, and the next one.
                pinnedSha256 = listOf("sha256/${"A".repeat(43)}=", "sha256/${"B".repeat(43)}="),
                sessionProvider = { issueKycToken() },
                theme = VitaKYCTheme.fromBrandKit()
            )
        )
    }
}

class OpenAccountActivity : Activity() {
    override fun onCreate(saved: Bundle?) {
        super.onCreate(saved)
        if (saved != null) return
        startActivityForResult(VitaKYC.onboardingIntent(this, productCode = "COMPTE_COURANT"), REQUEST_KYC)
    }

    override fun onActivityResult(requestCode: Int, resultCode: Int, data: Intent?) {
        val words = when (val result = VitaKYC.resultFrom(data)) {
            is KycResult.Submitted -> "Dossier ${result.sessionId} envoyé"
            is KycResult.Rejected -> result.reasonText ?: result.reason
            is KycResult.Cancelled -> "À bientôt"
            is KycResult.Error -> result.exception.code
        }
        Toast.makeText(this, words, Toast.LENGTH_LONG).show()
    }
}

/** With the bank's own screens instead. [agrees] shows the consent text. */
suspend fun onboard(agrees: suspend (String) -> Boolean, identity: Fields, photo: ByteArray): KycResult =
    VitaKYC.open(productCode = "COMPTE_BASIQUE").use { flow ->
        val state = flow.state.value
        if (!agrees(state.consentText)) return flow.cancel()
        flow.record("consent", mapOf("version" to state.consentVersion, "accepted" to true))
        flow.record("identity", identity)
        flow.record("document", files = mapOf("front" to photo))
        flow.submit()
    }
