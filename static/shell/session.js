import { Task } from "../shared/task.js";

/** Who is signed in, and so which controls to show. The server checks every call again. */
export class Session {
  static $inject = ["api"];
  me = new Task();

  constructor(api) {
    this.api = api;
    this.me.run(() => api.get("/me"));
  }

  get designs() {
    return this.me.value.role !== "viewer";
  }

  get administers() {
    return this.me.value.role === "admin";
  }

  changePassword(current, chosen) {
    return this.api.put("/me/password", { current, new: chosen });
  }
}
