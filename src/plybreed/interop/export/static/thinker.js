// The worker that thinks for the page. A search cannot be interrupted, so its worker is replaced.

export class Thinker {
  #worker = null;
  #isBusy = false;

  constructor(script, bytes) {
    this.url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    this.bytes = bytes;
    this.#hire();
  }

  /** The promise of an earlier question that is still open is never settled. */
  choose(position, options) {
    this.stop();
    this.#isBusy = true;
    this.#worker.postMessage({ position: position.toJSON(), options });
    return new Promise((resolve, reject) => {
      this.#worker.onerror = () => reject(new Error("The bot could not start in this browser."));
      this.#worker.onmessage = ({ data }) => {
        this.#isBusy = false;
        if ("move" in data) resolve(data.move);
        else reject(new Error(data.error));
      };
    });
  }

  stop() {
    if (!this.#isBusy) return;
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#hire();
  }

  #hire() {
    this.#isBusy = false;
    this.#worker = new Worker(this.url);
    this.#worker.postMessage(this.bytes);
  }
}
