// The headless SDK. It uses nothing but ECMAScript, which this folder's tsconfig.json enforces.
export { Api } from "./api";
export { Client } from "./client";
export type { Files, StepState } from "./draft";
export { asKycError, KycError } from "./errors";
export * from "./model";
export type { Onboarding } from "./onboarding";
export type { Clock, Platform, Reply, Request, Storage, Transport } from "./platform";
export { scrub } from "./scrub";
