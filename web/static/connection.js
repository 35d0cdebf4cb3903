// Follows /api/events for ever. It uses fetch, as EventSource hides both heartbeats and the reason for a refusal.

const SILENCE_MS = 8000;
const LONGEST_PAUSE_MS = 4000;

/** `lost` gets the referee's own reason, if it gave one. While `idle()` holds, no connection is kept. */
export async function follow({ received, lost, idle }) {
  let controller;
  let wake = () => {};
  let failures = 0;
  let restarted = false;
  // A phone that slept holds a dead connection that looks alive.
  const restart = () => {
    restarted = true;
    controller.abort();
    wake();
  };
  document.addEventListener("visibilitychange", restart);
  window.addEventListener("online", restart);
  window.addEventListener("offline", () => controller.abort());

  for (;;) {
    controller = new AbortController();
    restarted = false;
    const outcome = idle() ? { idle: true } : await listen(controller, received);
    if (outcome.heard) failures = 0;
    if (restarted || outcome.finished) continue;
    if (!outcome.idle) lost(outcome.reason);
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, Math.min(500 * 2 ** failures++, LONGEST_PAUSE_MS));
    });
  }
}

async function listen(controller, received) {
  let heard = false;
  let silence = setTimeout(() => controller.abort(), SILENCE_MS);
  try {
    const response = await fetch("/api/events", { signal: controller.signal, cache: "no-store" });
    if (!response.ok) return { reason: (await response.json()).message };
    const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
    for (let rest = ""; ; ) {
      const { done, value } = await reader.read();
      if (done) return { heard, finished: heard };
      clearTimeout(silence);
      silence = setTimeout(() => controller.abort(), SILENCE_MS);
      const events = (rest + decoder.decode(value, { stream: true })).split("\n\n");
      rest = events.pop();
      const newest = events.filter((event) => event.startsWith("data:")).pop();
      if (!newest) continue;
      heard = true;
      // Outside this try, so that a fault in drawing is not taken for a lost connection.
      queueMicrotask(() => received(JSON.parse(newest.slice("data:".length))));
    }
  } catch {
    return { heard };
  } finally {
    clearTimeout(silence);
  }
}
