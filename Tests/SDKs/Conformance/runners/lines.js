// What the runners under Node share.
import readline from "readline";

export const say = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);

export const clockAt = (speed) => ({
  now: Date.now,
  random: Math.random,
  after(milliseconds, action) {
    const timer = setTimeout(action, milliseconds / speed);
    return () => clearTimeout(timer);
  },
});

export function serve(answer) {
  readline
    .createInterface({ input: process.stdin })
    .on("line", (line) => answer(JSON.parse(line)).then(say))
    .on("close", () => process.exit());
}
