declare const trustedTypes: {
  createPolicy(name: string, rules: object): { createScriptURL(url: string): string };
};

/** Where it fails, as behind a certificate warning, only opening the page with no network is lost. */
export function installWorker(script: string, scope: string): void {
  const policy =
    "trustedTypes" in window && trustedTypes.createPolicy("vitakyc", { createScriptURL: () => script });
  navigator.serviceWorker
    ?.register(policy ? policy.createScriptURL(script) : script, { scope })
    .catch(() => undefined);
}
