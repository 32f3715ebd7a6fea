// Talking to the server. Addresses are relative, so each one holds the token.

const TAB = crypto.randomUUID();
let versions = 0;

export async function post(name, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(body), signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The playground has stopped. Your draft is kept: start treerewrite play again.");
  });
  if (!response.ok) {
    const fault = await response.json().catch(() => ({ error: response.statusText }));
    throw Object.assign(new Error(fault.error), fault);
  }
  return response.headers.get("Content-Type").includes("json") ? response.json() : response.blob();
}

/** One state of the text. Once it is ended, every question about it fails, so no stale answer is ever used. */
export class Version {
  #controller = new AbortController();

  constructor(text, number = ++versions) {
    Object.assign(this, { text, number });
  }

  end() {
    this.#controller.abort();
  }

  /** An older text that can be asked about for as long as this one. */
  standIn(older) {
    const twin = new Version(older.text, this.number);
    twin.#controller = this.#controller;
    return twin;
  }

  async ask(name, body = {}) {
    const { signal } = this.#controller;
    try {
      return await post(name, { ...body, text: this.text, tab: TAB, version: this.number }, signal);
    } finally {
      signal.throwIfAborted();
    }
  }
}
