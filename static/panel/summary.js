import { Task } from "../shared/task.js";

const QUIET_MS = 700;

/** The share of top-weight groups covered, with the panel's other headline figures. */
export const coverageSummary = {
  bindings: { selection: "<", onMissing: "&" },
  controller: class {
    $onChanges() {
      this.result = this.selection.result;
      this.top = this.result.top_coverage;
      this.share = this.top.total ? this.top.covered / this.top.total : 1;
    }
  },
  template: `
    <div class="stack">
      <div class="stack tight">
        <h2 class="headline"><strong>{{ $ctrl.share | percent }}</strong>
          of the {{ $ctrl.top.total < $ctrl.result.coverage.total ? "top" : "" }} {{ $ctrl.top.total | counted: "group" }} covered</h2>
        <progress aria-label="Top groups covered" max="1" ng-value="$ctrl.share"></progress>
      </div>
      <dl class="figures noted">
        <div title="Groups that have as many members as they need">
          <dt>All groups</dt>
          <dd>{{ $ctrl.result.coverage.covered | count }} of {{ $ctrl.result.coverage.total | count }}
            <small ng-if="$ctrl.result.coverage.covered < $ctrl.result.coverage.total">
              <button type="button" class="link" ng-click="$ctrl.onMissing()">Who is missing?</button>
            </small>
          </dd>
        </div>
        <div title="How far the panel's shares are from the population's, on average. 0% is a perfect copy.">
          <dt>Drift</dt>
          <dd>{{ $ctrl.result.drift | tenths }} <small>0% is a perfect copy</small></dd>
        </div>
        <div title="It is proved that this panel scores at least this share of what the best possible panel would">
          <dt>Score</dt>
          <dd><proven-share selection="$ctrl.selection"></proven-share></dd>
        </div>
      </dl>
    </div>`,
};

/** The proof is slow beside a selection. It waits until the steering pauses, and only one is asked for at a time. */
export const provenShare = {
  bindings: { selection: "<" },
  controller: class {
    static $inject = ["$q", "$timeout"];
    proof = new Task();

    constructor($q, $timeout) {
      Object.assign(this, { $timeout, running: $q.resolve() });
    }

    $onChanges() {
      this.$onDestroy();
      this.provable = this.selection.result.score !== null;
      if (this.provable) this.pause = this.$timeout(() => this.#prove(this.selection), QUIET_MS);
    }

    $onDestroy() {
      this.$timeout.cancel(this.pause);
      this.proof.reset();
    }

    get share() {
      const { score, priority_score, bound, optimal } = this.proof.value;
      const reached = this.selection.configuration.priority?.length ? priority_score : score;
      return optimal || !bound ? 1 : Math.floor((100 * reached) / bound) / 100;
    }

    #prove(selection) {
      const ask = () => selection === this.selection && selection.source.explain("proof");
      this.proof.run(() => (this.running = this.running.then(ask, ask)));
    }
  },
  template: `
    <small ng-if="!$ctrl.provable">No proof for this weighting</small>
    <small ng-if="$ctrl.provable && !$ctrl.proof.value && !$ctrl.proof.error">Proving…</small>
    <small ng-if="$ctrl.proof.error" title="{{ $ctrl.proof.error.message }}">Not proved</small>
    <span ng-if="$ctrl.proof.value">{{ $ctrl.share < 1 ? "≥ " : "" }}{{ $ctrl.share | percent }}
      <small>{{ $ctrl.selection.configuration.priority.length && !$ctrl.proof.value.optimal ? "on groups put first" : "of the best, proved" }}</small></span>`,
};
