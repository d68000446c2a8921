// Each user's offline copy, in IndexedDB. Where the browser blocks that, there is none.

const NAME = "tasktalk";
const COPIES = "copies";

let opening;

export const readCopy = (userId) => use("readonly", (copies) => copies.get(userId));
export const keepCopy = (userId, copy) => use("readwrite", (copies) => copies.put(copy, userId));
export const forgetCopies = () => use("readwrite", (copies) => copies.clear());

async function use(mode, ask) {
  try {
    const database = await (opening ??= open());
    return await outcome(ask(database.transaction(COPIES, mode).objectStore(COPIES)));
  } catch {
    opening = undefined; // Safari drops the connection of a page in the background
    return undefined;
  }
}

function open() {
  const request = indexedDB.open(NAME);
  request.onupgradeneeded = () => request.result.createObjectStore(COPIES);
  return outcome(request);
}

function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
