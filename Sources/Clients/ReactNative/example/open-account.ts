import { VitaKYC } from "@vitakyc/react-native";

/** `issueKycToken` asks the bank's own backend, as the signed-in customer. */
export async function openAccount(pins: string[], issueKycToken: () => Promise<string>): Promise<string> {
  await VitaKYC.configure({
    tenantId: "TN-BANQUEX",
    apiBase: "https://mobile.banquex.example/kyc",
    pinnedSha256: pins,
    sessionProvider: issueKycToken,
    locale: "fr",
  });
  const result = await VitaKYC.startOnboarding({ productCode: "COMPTE_COURANT" });
  switch (result.type) {
    case "submitted":
      return `Dossier ${result.sessionId} envoyé`;
    case "rejected":
      return result.reasonText ?? "Demande refusée";
    case "cancelled":
      return "À bientôt";
    case "error":
      return result.error.code;
  }
}
