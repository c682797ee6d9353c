// Storage in IndexedDB, under AES-256-GCM. No key is stored: each is derived from its compartment's name, which for
// a session holds the token's random session id and its subject, and from the secret of the app that
// shows the page, if there is one.
import type { Storage } from "../core";
import { fromBase64, utf8 } from "../core/text";

interface EncryptedValue {
  nonce: Uint8Array;
  data: ArrayBuffer;
  time: number;
}

/** A day more than a draft lasts by default. */
const lifetime = 8 * 86_400_000;

let database: Promise<IDBDatabase> | undefined;
/** What could not be stored, as in a private window or on a full disk. It lasts as long as the page. */
const unstored = new Map<string, Uint8Array>();
let queue: Promise<unknown> = Promise.resolve();

export async function sha256Hex(text: string): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", utf8(text)));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("vitakyc");
    request.onupgradeneeded = () => request.result.createObjectStore("vault").createIndex("time", "time");
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      // Safari closes the connection of a page that was in the background.
      request.result.onclose = () => (database = undefined);
      const store = request.result.transaction("vault", "readwrite").objectStore("vault");
      const stale = store.index("time").getAllKeys(IDBKeyRange.upperBound(Date.now() - lifetime));
      stale.onsuccess = () => stale.result.forEach((key) => store.delete(key));
      resolve(request.result);
    };
  });
}

async function transact<Value>(work: (store: IDBObjectStore) => IDBRequest<Value>): Promise<Value> {
  const transaction = (await (database ??= open())).transaction("vault", "readwrite");
  const request = work(transaction.objectStore("vault"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

async function keyFor(compartment: string, salt: Uint8Array): Promise<CryptoKey> {
  const material = await crypto.subtle.importKey("raw", utf8(compartment), "HKDF", false, ["deriveKey"]);
  const derivation = { name: "HKDF", hash: "SHA-256", salt, info: utf8("vitakyc vault") };
  return crypto.subtle.deriveKey(derivation, material, { name: "AES-GCM", length: 256 }, false, [
    "encrypt",
    "decrypt",
  ]);
}

/** A lock that is held for as long as the page lives, and that the newest tab steals. */
export async function claim(compartment: string, onLost: () => void): Promise<void> {
  const name = `vitakyc ${await sha256Hex(`name ${compartment}`)}`;
  // A browser that has no locks, or refuses them, goes on without.
  if (!navigator.locks) return;
  await new Promise<void>((granted) => {
    navigator.locks
      .request(name, { steal: true }, () => new Promise(() => granted()))
      .catch((error: Error) => (error.name === "AbortError" ? onLost() : granted()));
  });
}

/**
 * Opens one encrypted compartment. `secret`, in base64, also goes into the hashed name of the compartment, so
 * that the name cannot be used to confirm a guessed `sub`.
 */
export function vault(compartment: string, secret = ""): Storage {
  const secrets = Promise.all([
    sha256Hex(`${secret}name ${compartment}`),
    keyFor(compartment, fromBase64(secret)),
  ]);
  const cipher = (path: string, iv: Uint8Array) => ({ name: "AES-GCM", iv, additionalData: utf8(path) });

  /**
   * Runs operations in the order of the calls, so that a slow write never lands after a wipe. A failed one
   * gives undefined.
   */
  function serialized<Value>(name: string, work: (path: string, key: CryptoKey) => Promise<Value>) {
    const result = queue
      .then(() => secrets)
      .then(([folder, key]) => work(`${folder}/${name}`, key))
      .catch(() => undefined);
    queue = result;
    return result;
  }

  return {
    get: (name) =>
      serialized(name, async (path, key) => {
        if (unstored.has(path)) return unstored.get(path);
        const encrypted = await transact<EncryptedValue | undefined>((store) => store.get(path));
        if (!encrypted) return undefined;
        const { nonce, data } = encrypted;
        return new Uint8Array(await crypto.subtle.decrypt(cipher(path, nonce), key, data));
      }),
    set: (name, value) =>
      serialized(name, async (path, key) => {
        unstored.set(path, value);
        const nonce = crypto.getRandomValues(new Uint8Array(12));
        const data = await crypto.subtle.encrypt(cipher(path, nonce), key, value);
        await transact((store) => store.put({ nonce, data, time: Date.now() }, path));
        unstored.delete(path);
      }),
    delete: (name) =>
      serialized(name, (path) => {
        unstored.delete(path);
        return transact((store) => store.delete(path));
      }),
    clear: () =>
      serialized("", (folder) => {
        for (const path of unstored.keys()) if (path.startsWith(folder)) unstored.delete(path);
        return transact((store) => store.delete(IDBKeyRange.bound(folder, `${folder}\uffff`)));
      }),
  };
}
