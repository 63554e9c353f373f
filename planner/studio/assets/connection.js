// Talks to the planner. Each of its two runners does one job at a time, and a new job cancels the one before.

class Connection {
  #socket = null;
  #jobs = new Map(); // The latest for each runner.
  #count = 0;

  constructor(onNews, onLost) {
    Object.assign(this, { onNews, onLost });
    this.#connect();
  }

  #connect() {
    this.#socket = new WebSocket(`ws://${location.host}${location.pathname}socket`);
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (!("id" in message)) return this.onNews(message);
      const job = [...this.#jobs.values()].find(({ id }) => id === message.id);
      if (message.done && job) this.#jobs.delete(job.runner);
      job?.onReply(message);
    };
    this.#socket.onclose = () => {
      this.#jobs.clear();
      this.onLost();
      setTimeout(() => this.#connect(), 2000);
    };
  }

  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  start(runner, job, fields, onReply) {
    const id = ++this.#count;
    this.#jobs.set(runner, { id, runner, onReply });
    this.send({ id, runner, job, ...fields });
  }

  isBusy(runner) {
    return this.#jobs.has(runner);
  }

  cancel(runner) {
    if (this.#jobs.delete(runner)) this.send({ cancel: runner });
  }
}
