declare const trustedTypes: {
  createPolicy(name: string, rules: object): { createScriptURL(url: string): string };
};

/**
 * Registers the service worker. If that fails, as behind a certificate warning, the page still works online.
 */
export function installWorker(script: string, scope: string): void {
  const policy =
    "trustedTypes" in window && trustedTypes.createPolicy("vitakyc", { createScriptURL: () => script });
  navigator.serviceWorker
    ?.register(policy ? policy.createScriptURL(script) : script, { scope })
    .catch(() => undefined);
}
