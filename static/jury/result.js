import { Slices, Task } from "../shared/task.js";

export const juryFigures = {
  bindings: { result: "<" },
  template: `
    <dl class="figures large" aria-live="polite">
      <div><dt>Chance of error</dt><dd>{{ $ctrl.result.error_rate | chance: $ctrl.result.log10_error_rate }}</dd></div>
      <div><dt>Jurors</dt><dd>{{ $ctrl.result.jurors.length | count }} <small>of {{ $ctrl.result.candidates | count }}</small></dd></div>
      <div ng-if="$ctrl.result.cost"><dt>Cost</dt><dd>{{ $ctrl.result.cost | count }}</dd></div>
    </dl>`,
};

export const juryBasis = {
  bindings: { result: "<" },
  controller: class {
    bases = { independent: "Calculated", held_out: "Measured on past answers", assumed: "Assumed from a ranking" };
  },
  template: `
    <div class="stack tight ruled">
      <div class="row">
        <h3>Where the error figure comes from</h3>
        <span class="badge" ng-class="$ctrl.result.basis === 'assumed' ? 'warn' : 'accent'">{{ $ctrl.bases[$ctrl.result.basis] }}</span>
        <span class="badge good" ng-if="$ctrl.result.optimal">Proved the best jury</span>
      </div>
      <p class="muted">{{ $ctrl.result.explanation }}</p>
      <warning-notes warnings="$ctrl.result.warnings"></warning-notes>
    </div>`,
};

/** The jurors, each with a yes and a no, and the verdict so far. Its content is the jury's actions. */
export const juryVotes = {
  bindings: { result: "<" },
  transclude: true,
  controller: class {
    static $inject = ["juries"];
    jurors = new Slices(15);
    verdict = new Task();
    votes = new Map();

    constructor(juries) {
      this.juries = juries;
    }

    $onChanges() {
      this.jurors.show(this.result.jurors);
      this.#decide();
    }

    vote({ id }, answer) {
      if (this.votes.get(id) === answer) this.votes.delete(id);
      else this.votes.set(id, answer);
      this.#decide();
    }

    #decide() {
      const cast = this.result.jurors.filter(({ id }) => this.votes.has(id)).map(({ id }) => [id, this.votes.get(id)]);
      if (cast.length) this.verdict.run(() => this.juries.verdict(this.result, cast));
      else this.verdict.reset();
    }
  },
  template: `
    <section class="card stack" aria-label="Jurors and votes">
      <div class="row apart">
        <div class="grow"><h2>Jurors and votes</h2><p class="muted">Ask them your question, then enter what each one said.</p></div>
        <div ng-transclude></div>
      </div>
      <table>
        <thead>
          <tr>
            <th>Juror</th><th class="number">Error rate</th><th class="number wide-only" ng-if="$ctrl.result.cost">Price</th>
            <th class="number wide-only" ng-if="$ctrl.result.voting === 'weighted'">Weight</th><th class="number">Vote</th>
          </tr>
        </thead>
        <tbody>
          <tr ng-repeat="juror in $ctrl.jurors.items track by $index">
            <th scope="row"><bdi class="clamp">{{ juror.id }}</bdi></th>
            <td class="number">{{ juror.error_rate | chance }}</td>
            <td class="number wide-only" ng-if="$ctrl.result.cost">{{ juror.cost | count }}</td>
            <td class="number wide-only" ng-if="$ctrl.result.voting === 'weighted'">{{ juror.weight | count }}</td>
            <td class="actions">
              <span class="row">
                <button type="button" class="small" ng-repeat="answer in ['yes', 'no']" aria-label="{{ juror.id }} votes {{ answer }}"
                        aria-pressed="{{ $ctrl.votes.get(juror.id) === answer }}" ng-click="$ctrl.vote(juror, answer)">{{ answer | capital }}</button>
              </span>
            </td>
          </tr>
        </tbody>
      </table>
      <list-pager pages="$ctrl.jurors" noun="jurors"></list-pager>
      <task-state task="$ctrl.verdict" waiting="Counting…">
        <div class="note verdict" role="status">
          <i class="icon icon-scale"></i>
          <div class="stack tight">
            <h3 ng-if="$ctrl.verdict.value.decision">
              {{ $ctrl.verdict.value.settled ? "Verdict" : "So far" }}: {{ $ctrl.verdict.value.decision }}
              <small>{{ $ctrl.verdict.value.confidence | percent }} confidence</small>
            </h3>
            <h3 ng-if="!$ctrl.verdict.value.decision">The votes are tied</h3>
            <p>{{ $ctrl.verdict.value.explanation }}</p>
          </div>
        </div>
      </task-state>
    </section>`,
};
