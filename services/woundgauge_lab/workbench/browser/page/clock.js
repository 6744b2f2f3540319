// Time spent is the time between inputs; a long pause is a break, and counts for little.

const LONGEST_PAUSE_MS = 30_000;
let last = performance.now();
let total = 0;

function tick() {
  const now = performance.now();
  total += Math.min(now - last, LONGEST_PAUSE_MS);
  last = now;
}

for (const name of ["pointerdown", "pointermove", "keydown", "wheel"]) addEventListener(name, tick, true);

export function takeSeconds() {
  tick();
  const seconds = total / 1000;
  total = 0;
  return seconds;
}
