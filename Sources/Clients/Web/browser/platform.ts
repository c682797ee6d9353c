// The core's `Platform` in a browser: XMLHttpRequest for the transport, and encrypted IndexedDB for storage.
import type { Platform } from "../core";
import { transport } from "./transport";
import { claim, vault } from "./vault";

export const browser: Platform = {
  name: "web",
  osVersion: /(?:Android|OS) (\d+)/.exec(navigator.userAgent)?.[1],
  transport,
  storage: vault,
  claim,
  clock: {
    now: Date.now,
    random: Math.random,
    after(milliseconds, action) {
      const timer = setTimeout(action, milliseconds);
      return () => clearTimeout(timer);
    },
  },
};
