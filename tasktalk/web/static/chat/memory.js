/** One string in the browser's storage. Where that is blocked, it lasts as long as the page. */
export class Memory {
  #storage;
  #key;
  #value;

  /** `storage` is `localStorage` or `sessionStorage`, by name: even reaching for one can throw. */
  constructor(storage, key) {
    this.#storage = storage;
    this.#key = `tasktalk.${key}`;
    this.#value = this.#use((stored) => stored.getItem(this.#key)) ?? undefined;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    this.#value = value;
    if (value) this.#use((stored) => stored.setItem(this.#key, value));
    else this.#use((stored) => stored.removeItem(this.#key));
  }

  #use(work) {
    try {
      return work(window[this.#storage]);
    } catch {
      return null;
    }
  }
}
