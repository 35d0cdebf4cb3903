// Keeps an <img> showing the camera's picture.

import { within } from "./page.js";

/** Returns whether there was one: there is none while a hand is in view. */
export async function refreshPicture(image) {
  const picture = await fetch("/api/camera.jpg", { signal: within(8000) })
    .then((response) => (response.status === 200 ? response.blob() : null))
    .catch(() => null);
  if (!picture) return false;
  const old = image.src;
  image.src = URL.createObjectURL(picture);
  await image.decode().catch(() => {});
  URL.revokeObjectURL(old);
  image.hidden = false;
  return true;
}

/** Runs `step` again and again while the page is visible, never two at once. */
export async function repeat(step, pauseMs) {
  for (;;) {
    if (!document.hidden) await step();
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
}
