// Makes the page open offline.

let registering;

/** Resolves to whether it will. A browser refuses if it does not trust the certificate. */
export function install() {
  return (registering ??= register());
}

async function register() {
  try {
    await navigator.serviceWorker.register("/service-worker.js");
    return true;
  } catch {
    return Boolean(navigator.serviceWorker?.controller);
  }
}
