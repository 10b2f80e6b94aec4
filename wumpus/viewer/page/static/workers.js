// Web workers for slow work. Python orders them about, and hears all that they post.

const WORK = ["wumpus.viewer.page.workers", "work"];

/** Carry out the `orders` in each reply: a job for a worker, or with none, its end.
 * A guest's replies pass through its host's client, which so keeps the workers of both.
 * @param {import("../../../../bayes/pages/static/client.js").Client} client */
export function keepWorkers(client) {
  const { host } = client;
  /** @type {Map<number, Worker>} */
  const workers = new Map();
  // Python takes seconds to start. If a worker is sure to be needed, it starts beside the page's own.
  let early = "startWorker" in client.settings && client.settings.startWorker ? host.spawn?.(WORK) : undefined;

  /** @param {number} number */
  function start(number) {
    const worker = early ?? host.spawn?.(WORK);
    early = undefined;
    if (!worker) return;
    const hear = (/** @type {string} */ text) => client.enqueue({ type: "hear_worker", worker: number, text });
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = () => hear(JSON.stringify({ failure: "the browser could not start a second Python" }));
    workers.set(number, worker);
  }

  const { ask } = host;
  host.ask = async (question) => {
    /** @type {Awaited<ReturnType<typeof ask>> & {orders?: [number, string][]}} */
    const { orders = [], ...reply } = await ask(question);
    for (const [number, job] of orders) {
      if (job && !workers.has(number)) start(number);
      if (job) workers.get(number)?.postMessage(job);
      else workers.get(number)?.terminate();
    }
    return reply;
  };
}
