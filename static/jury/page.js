import { path } from "../shared/api.js";
import { chance } from "../shared/format.js";
import { Pages, Task } from "../shared/task.js";

const SLIDER_STOPS = 120;

/** Round values from low to high. They are closer at the low end, where each step matters more. */
function stopsBetween(low, high, whole) {
  const start = low || high / 1000;
  const roundedUp = (value) => {
    const unit = Math.max(whole ? 1 : 0, 10 ** (Math.floor(Math.log10(value)) - 1));
    return Number((Math.ceil(value / unit - 1e-9) * unit).toPrecision(12));
  };
  const inner = Array.from({ length: SLIDER_STOPS }, (_, at) => roundedUp(start * (high / start) ** (at / SLIDER_STOPS)));
  return [...new Set([low, ...inner.filter((value) => value < high), high])];
}

/** What the slider limits: the budget or, where everyone is free, the number of jurors. */
function limitOf({ by_budget, by_size }) {
  const paid = by_budget.length > 0;
  const points = paid ? by_budget : by_size;
  const xs = points.map((point) => (paid ? point.budget : point.size));
  const logarithmic = points.every((point) => point.log10_error_rate !== null) && points.some((point) => point.error_rate < 1e-3);
  const ys = points.map((point) => (logarithmic ? point.log10_error_rate : point.error_rate));
  const format = logarithmic ? (log10) => chance(10 ** log10, log10) : (rate) => chance(rate);
  const name = paid ? "Budget" : "Most jurors";
  return {
    name,
    key: paid ? "budget" : "max_size",
    stops: stopsBetween(xs[0], xs.at(-1), !paid || xs.every(Number.isInteger)),
    plot: { xTitle: paid ? "Budget" : "Jurors", xs, logarithmic, format, series: [{ name: "Chance of a wrong decision", tone: "accent", ys }] },
  };
}

class JuryPage {
  static $inject = ["$element", "$location", "$q", "juries", "session"];
  curves = new Task();
  jury = new Task();
  voting = "majority";

  constructor($element, $location, $q, juries, session) {
    Object.assign(this, { $element, $location, $q, juries, session });
    this.saved = new Pages(juries.list, 5).go();
  }

  start(candidates) {
    this.curves.reset();
    this.jury.reset();
    Object.assign(this, { candidates, limit: null, target: null });
    this.draw();
    this.$element[0].querySelector(".outcome").scrollIntoView({ block: "nearest" });
  }

  /** The curves are asked for once. After that, moving the slider asks only for a jury. */
  draw() {
    const request = this.#request({ curves: true });
    this.curves.run(
      () => this.juries.select(request),
      (result) => {
        const limited = this.limit && this.amount;
        this.limit = limitOf(result.curves);
        if (this.target) return this.aim();
        if (limited) return this.type();
        this.#showAmount(this.limit.stops.at(-1));
        this.jury.value = { result, request: this.#request() };
      },
    );
  }

  slide() {
    this.amount = this.limit.stops[this.stop];
    this.target = null;
    this.#choose();
  }

  type() {
    if (typeof this.amount !== "number") return;
    this.target = null;
    this.#showAmount(this.amount);
    this.#choose();
  }

  /** The cheapest jury that meets the target, whatever the limit was. The slider then moves to what it takes. */
  aim() {
    if (!this.target) return this.#choose();
    const request = this.#request({ target: this.target / 100 });
    const inPercent = (error) =>
      error.code !== "target_out_of_reach"
        ? error
        : { ...error, message: `No jury was found that is wrong at most ${this.target}% of the time. Raise the target, or add reliable candidates.` };
    this.jury.run(
      () => this.#select(request).catch((error) => this.$q.reject(inPercent(error))),
      ({ result }) => this.#showAmount(this.limit.key === "budget" ? result.cost : result.jurors.length),
    );
  }

  open({ id }) {
    this.$location.url(path`/juries/${id}`);
  }

  #request(more) {
    return { files: this.candidates.files, options: { ...this.candidates.options, voting: this.voting, ...more } };
  }

  #showAmount(amount) {
    this.amount = amount;
    this.stop = Math.max(0, this.limit.stops.findLastIndex((stop) => stop <= amount));
  }

  #select(request) {
    return this.juries.select(request).then((result) => ({ result, request }));
  }

  #choose() {
    const request = this.#request({ [this.limit.key]: this.amount });
    this.jury.run(() => this.#select(request));
  }
}

export const juryPage = {
  controller: JuryPage,
  template: `
    <div class="stack">
      <page-heading heading="Juries">
        <heading-about>For a yes-or-no decision: the people whose vote is least likely to be wrong, within your budget.</heading-about>
      </page-heading>
      <div class="jury">
        <jury-candidates busy="$ctrl.curves.loading" on-submit="$ctrl.start(request)"></jury-candidates>
        <div class="stack outcome">
          <div class="card placeholder stack tight" ng-if="!$ctrl.candidates">
            <h2>The jury appears here</h2>
            <p>Say who could be asked and how often each of them is wrong. Then slide the budget to see what more money buys.</p>
          </div>
          <task-state task="$ctrl.curves" waiting="Choosing the jury…">
            <section class="card stack" aria-label="Budget and error">
              <jury-figures result="$ctrl.jury.value.result" ng-class="{stale: $ctrl.jury.loading}"></jury-figures>
              <div class="row ruled">
                <label class="row single">{{ $ctrl.limit.name }}
                  <input class="amount" type="number" min="0" step="any" ng-model="$ctrl.amount" ng-model-options="{debounce: 250}" ng-change="$ctrl.type()">
                </label>
                <input class="grow" type="range" min="0" max="{{ $ctrl.limit.stops.length - 1 }}" aria-label="Slide the limit"
                       aria-valuetext="{{ $ctrl.amount }}" ng-model="$ctrl.stop" ng-model-options="{debounce: 40}" ng-change="$ctrl.slide()">
                <select class="fit" aria-label="Voting" ng-model="$ctrl.voting" ng-change="$ctrl.draw()">
                  <option value="majority">One vote each</option><option value="weighted">Reliable jurors count more</option>
                </select>
              </div>
              <label class="row">Or the {{ $ctrl.limit.key === "budget" ? "cheapest" : "smallest" }} jury with an error of at most
                <span class="row single">
                  <input class="amount" type="number" min="0" max="100" step="any" placeholder="Any" ng-model="$ctrl.target"
                         ng-model-options="{debounce: 250}" ng-change="$ctrl.aim()">%
                </span>
              </label>
              <error-note error="$ctrl.jury.error">The figures are those of the last jury that could be chosen.</error-note>
              <h3>Chance of a wrong decision</h3>
              <line-chart caption="Error against {{ $ctrl.limit.plot.xTitle }}" plot="$ctrl.limit.plot"
                          marker="$ctrl.limit.key === 'budget' ? $ctrl.amount : $ctrl.jury.value.result.jurors.length"></line-chart>
              <jury-basis result="$ctrl.jury.value.result"></jury-basis>
            </section>
            <jury-votes result="$ctrl.jury.value.result">
              <dialog-button ng-if="$ctrl.session.designs" label="Save jury" confirm="Save" on-done="$ctrl.open(value)"
                             action="$ctrl.juries.save($ctrl.name, $ctrl.jury.value.request)">
                <p class="muted">This keeps the jurors, so that you can enter their votes later. Votes are not stored.</p>
                <label>Name<input required ng-model="$ctrl.name"></label>
              </dialog-button>
            </jury-votes>
          </task-state>
        </div>
        <section class="card stack tight">
          <h2>Saved juries</h2>
          <task-state task="$ctrl.saved" empty="!$ctrl.saved.total">
            <when-empty>None yet.</when-empty>
            <ul class="list divided">
              <li ng-repeat="jury in $ctrl.saved.items track by jury.id">
                <a class="clamp" ng-href="#!/juries/{{ jury.id }}"><bdi>{{ jury.name }}</bdi></a>
                <small>{{ jury.result.jurors.length | counted: "juror" }} · {{ jury.created_at | day }}</small>
              </li>
            </ul>
            <list-pager pages="$ctrl.saved" noun="juries"></list-pager>
          </task-state>
        </section>
      </div>
    </div>`,
};

export const savedJuryPage = {
  controller: class {
    static $inject = ["$location", "$routeParams", "juries"];
    task = new Task();

    constructor($location, { id }, juries) {
      Object.assign(this, { $location, id, juries });
      this.task.run(() => juries.read(id));
    }
  },
  template: `
    <div class="stack narrow">
      <task-state task="$ctrl.task">
        <page-heading heading="{{ $ctrl.task.value.name }}">
          <heading-about>A jury, saved {{ $ctrl.task.value.created_at | day }}</heading-about>
          <delete-button ng-if="$ctrl.task.value.can_manage" about="this jury" action="$ctrl.juries.delete($ctrl.id)"
                         on-done="$ctrl.$location.url('/juries')">This cannot be undone.</delete-button>
        </page-heading>
        <section class="card stack">
          <jury-figures result="$ctrl.task.value.result"></jury-figures>
          <jury-basis result="$ctrl.task.value.result"></jury-basis>
        </section>
        <jury-votes result="$ctrl.task.value.result"></jury-votes>
      </task-state>
    </div>`,
};
