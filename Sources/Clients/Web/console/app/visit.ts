// Whatever a screen starts ends with it: its requests, timers, shortcuts and pictures.
let current = new AbortController();

export function visit(): AbortSignal {
  return current.signal;
}

export function endVisit(): void {
  current.abort();
  current = new AbortController();
}

export function onLeave(action: () => void): void {
  current.signal.addEventListener("abort", action);
}

/** Skips its turn while the tab is hidden. */
export function every(seconds: number, action: () => unknown): void {
  const timer = setInterval(() => document.hidden || action(), seconds * 1000);
  onLeave(() => clearInterval(timer));
}

export function blobAddress(blob: Blob): string {
  const address = URL.createObjectURL(blob);
  onLeave(() => URL.revokeObjectURL(address));
  return address;
}

/** As plain bytes, so that even a link opened in a tab is saved and never shown in this origin. */
export function save(content: BlobPart, name: string): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
