/** The state of a call to the server: its value, its error, and whether it is loading. <task-state> shows it. */
export class Task {
  value = undefined;
  error = null;
  loading = false;
  #turn = 0;

  /** Read something. Only the newest call counts, so a slow reply never overwrites a newer one. */
  run(start, done) {
    const turn = ++this.#turn;
    const settle = (outcome) => turn === this.#turn && Object.assign(this, { loading: false }, outcome);
    this.loading = true;
    this.retry = () => this.run(start, done);
    start().then(
      (value) => settle({ value, error: null }) && done?.(value),
      (error) => settle({ error }),
    );
  }

  /** Change something. A second click while the first is under way does nothing. */
  submit(start, done) {
    if (this.loading) return;
    this.error = null;
    this.run(start, done);
  }

  /** Forget the value, and drop any reply that is still to come. */
  reset() {
    this.#turn++;
    Object.assign(this, { value: undefined, error: null, loading: false });
  }
}

/** A list that the server pages. `fetch` takes {search, offset, limit} and gives {items, total}. */
export class Pages extends Task {
  search = "";
  offset = 0;

  constructor(fetch, limit = 20) {
    super();
    Object.assign(this, { fetch, limit });
  }

  get items() {
    return this.value?.items;
  }

  get total() {
    return this.value?.total;
  }

  go(offset = this.offset) {
    this.offset = offset;
    this.run(
      () => this.fetch({ search: this.search, offset, limit: this.limit }),
      ({ total }) => offset > 0 && offset >= total && this.go(lastPage(total, this.limit)),
    );
    return this;
  }
}

/** A list that is all here already, shown a page at a time. */
export class Slices {
  offset = 0;
  items = [];
  total = 0;

  constructor(limit) {
    this.limit = limit;
  }

  show(all) {
    Object.assign(this, { all, total: all.length });
    this.go(Math.min(this.offset, lastPage(this.total, this.limit)));
  }

  go(offset) {
    this.offset = offset;
    this.items = this.all.slice(offset, offset + this.limit);
  }
}

function lastPage(total, limit) {
  return Math.max(0, Math.ceil(total / limit) - 1) * limit;
}
