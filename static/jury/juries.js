import { path } from "../shared/api.js";

/** A request is {files, options}. Typed candidates travel among the options. */
export class Juries {
  static $inject = ["api"];

  constructor(api) {
    this.api = api;
  }

  select = (request) => this.#send("/juries", request);
  save = (name, { files, options }) => this.#send("/saved-juries", { files, options: { ...options, name } });
  list = (page) => this.api.get("/saved-juries", page);
  read = (id) => this.api.get(path`/saved-juries/${id}`);
  delete = (id) => this.api.delete(path`/saved-juries/${id}`);

  verdict({ jurors, voting, calibration }, votes) {
    const rated = jurors.map(({ id, error_rate }) => ({ id, error_rate }));
    return this.api.post("/juries/verdict", { jurors: rated, voting, calibration, votes: Object.fromEntries(votes) });
  }

  #send(to, { files, options }) {
    return this.api.upload(to, { ...files, options: JSON.stringify(options) });
  }
}
