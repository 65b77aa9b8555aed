import { Pages } from "../shared/task.js";

export const adminPage = {
  controller: class {
    static $inject = ["datasets", "session"];

    constructor(datasets, session) {
      this.session = session;
      this.datasets = new Pages(datasets.list, 10).go();
    }
  },
  template: `
    <div class="stack">
      <page-heading heading="Admin"></page-heading>
      <p class="note" ng-if="!$ctrl.session.administers">This page is for admins.</p>
      <div class="halves" ng-if="$ctrl.session.administers"><user-list></user-list><token-list></token-list></div>
      <section class="card stack tight" ng-if="$ctrl.session.administers">
        <h2>Datasets</h2>
        <task-state task="$ctrl.datasets" empty="!$ctrl.datasets.total">
          <when-empty>No datasets yet. Each one has its own configurations, versions and opt-outs.</when-empty>
          <ul class="list divided">
            <li class="row apart" ng-repeat="dataset in $ctrl.datasets.items track by dataset.id">
              <strong class="grow"><bdi class="clamp">{{ dataset.name }}</bdi></strong>
              <span class="row">
                <a class="button small" ng-href="#!/datasets/{{ dataset.id }}/configurations">Configurations</a>
                <a class="button small" ng-href="#!/datasets/{{ dataset.id }}/versions">Versions</a>
                <a class="button small" ng-href="#!/datasets/{{ dataset.id }}/privacy">Opt-outs and erasure</a>
              </span>
            </li>
          </ul>
          <list-pager pages="$ctrl.datasets" noun="datasets"></list-pager>
        </task-state>
      </section>
    </div>`,
};
