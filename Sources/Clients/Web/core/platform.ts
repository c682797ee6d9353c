// All that the core asks of a platform. A browser, React Native and the tests each bring their own.

export interface Request {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: Uint8Array;
  /** Told how many bytes of the body have left, where the platform knows. */
  onProgress?: (sent: number) => void;
}

export interface Reply {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: Uint8Array;
}

/**
 * Rejects with a `KycError` to stop for good, as for a wrong pin. Any other rejection is taken for the network's
 * fault, and retried. It must give up on a request that stalls.
 */
export type Transport = (request: Request) => Promise<Reply>;

/** One compartment: a named group of values, such as one session's draft, that the platform encrypts. */
export interface Storage {
  get(name: string): Promise<Uint8Array | undefined>;
  set(name: string, value: Uint8Array): Promise<void>;
  delete(name: string): Promise<void>;
  clear(): Promise<void>;
}

export interface Clock {
  /** In milliseconds since 1970. */
  now(): number;
  /** Starts a timer, and returns the function that cancels it. */
  after(milliseconds: number, action: () => void): () => void;
  /** From 0 up to 1. */
  random(): number;
}

export interface Platform {
  /** As in `X-VitaKYC-SDK`. */
  name: string;
  osVersion?: string;
  isRooted?: boolean;
  transport: Transport;
  /** The name can hold a customer's `sub`, so it must not be stored as it is. */
  storage(compartment: string): Storage;
  /** The storage has no secret of its own: whoever knows a compartment's name can open it. */
  isStorageKeyedByName?: boolean;
  /** Where two copies can run at once, as in tabs: takes a compartment, and tells when a later one takes it. */
  claim?(compartment: string, onLost: () => void): Promise<void>;
  clock: Clock;
}

export function randomId(clock: Clock): string {
  const part = () => Math.floor(clock.random() * 2 ** 48).toString(36);
  return part() + part();
}
