// Tells a customer that a photo was taken with no tap of hers: by a buzz, or on an iPhone by a beep.
let audio: AudioContext | undefined;

export const shutter = {
  /** Call this during a tap: a browser plays sound only from a context that a user's gesture started. */
  prepare(): void {
    if (typeof navigator.vibrate === "function" || typeof AudioContext !== "function") return;
    (audio ??= new AudioContext()).resume().catch(() => undefined);
  },

  signal(): void {
    // After a reload there may have been no tap yet, and a browser then complains of a buzz.
    if (
      (navigator as { userActivation?: { hasBeenActive: boolean } }).userActivation?.hasBeenActive === false
    )
      return;
    if (!audio) return void navigator.vibrate?.(60);
    const tone = new OscillatorNode(audio, { frequency: 880 });
    tone.connect(new GainNode(audio, { gain: 0.1 })).connect(audio.destination);
    tone.start();
    tone.stop(audio.currentTime + 0.08);
  },
};
