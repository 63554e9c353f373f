// Talks to the planner. Each of its runners does one job at a time, and a new job cancels the one before.

class Connection {
  #socket;
  #jobs = new Map(); // The latest for each runner.
  #count = 0;

  // The tab's name outlasts a reload, and the planner finds the tab's draft by it.
  constructor(onNews, onLost) {
    this.#socket = new WebSocket(`ws://${location.host}${location.pathname}socket?tab=${sessionStorage.tab ?? ""}`);
    this.#socket.onclose = onLost;
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.opened) sessionStorage.tab = message.opened.tab;
      if ("id" in message) this.#receive(message);
      else onNews(message);
    };
  }

  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  // Gives the fields of all the job's replies when it is done, or null if it is cancelled.
  ask(runner, job, fields, onReply = () => {}) {
    const id = ++this.#count;
    this.#jobs.get(runner)?.finish(null);
    this.send({ id, runner, job, ...fields });
    return new Promise((finish) => this.#jobs.set(runner, { id, runner, onReply, finish, replies: {} }));
  }

  isBusy(runner) {
    return this.#jobs.has(runner);
  }

  cancel(runner) {
    this.#jobs.get(runner)?.finish(null);
    if (this.#jobs.delete(runner)) this.send({ cancel: runner });
  }

  #receive(reply) {
    const job = [...this.#jobs.values()].find(({ id }) => id === reply.id);
    if (!job) return;
    Object.assign(job.replies, reply);
    if (!reply.done) return job.onReply(reply);
    this.#jobs.delete(job.runner);
    job.finish(job.replies);
  }
}

// Runs actions in the order in which the user asked for them, though some wait for the planner.
class Queue {
  length = 0;
  #last = Promise.resolve();

  add(action) {
    this.length++;
    this.#last = this.#last.then(action).catch(reportError).finally(() => this.length--);
  }
}
