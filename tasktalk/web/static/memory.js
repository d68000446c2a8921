/** One string in the browser's storage. Where that is blocked, it lasts as long as the page. */
export class Memory {
  #storage;
  #key;
  #unstored;

  /** `storage` is `localStorage` or `sessionStorage`, by name: even reaching for one can throw. */
  constructor(storage, key) {
    this.#storage = storage;
    this.#key = `tasktalk.${key}`;
  }

  get value() {
    try {
      return this.#unstored ?? window[this.#storage].getItem(this.#key) ?? undefined;
    } catch {
      return undefined;
    }
  }

  set value(value) {
    this.#unstored = undefined;
    try {
      if (value) window[this.#storage].setItem(this.#key, value);
      else window[this.#storage].removeItem(this.#key);
    } catch {
      this.#unstored = value || undefined;
    }
  }
}

/** Like a Memory in `localStorage`, for anything that JSON can hold. */
export class JsonMemory extends Memory {
  constructor(key) {
    super("localStorage", key);
  }

  get value() {
    return JSON.parse(super.value ?? "null");
  }

  set value(value) {
    super.value = value && JSON.stringify(value);
  }
}

/** One that is wiped when its user's sign-in ends. */
export function userMemory(session, name) {
  return new JsonMemory(`user/${session.userId}/${name}`);
}

export function forgetUserMemories() {
  for (const key of storedKeys("tasktalk.user/")) localStorage.removeItem(key);
}

export function storedKeys(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}
