// The lifetime of the current screen. Leaving it cancels its requests, timers and shortcuts, and frees its
// pictures.
let current = new AbortController();

export function screenSignal(): AbortSignal {
  return current.signal;
}

export function leaveScreen(): void {
  current.abort();
  current = new AbortController();
}

export function onLeave(action: () => void): void {
  current.signal.addEventListener("abort", action);
}

/** Repeats `action` until the screen is left, except while the tab is hidden. */
export function every(seconds: number, action: () => unknown): void {
  const timer = setInterval(() => document.hidden || action(), seconds * 1000);
  onLeave(() => clearInterval(timer));
}

export function blobAddress(blob: Blob): string {
  const address = URL.createObjectURL(blob);
  onLeave(() => URL.revokeObjectURL(address));
  return address;
}

/** Downloads a file. It is typed as plain bytes, so that the browser never renders it in this origin. */
export function save(content: BlobPart, name: string): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
