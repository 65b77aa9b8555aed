import { percent } from "../shared/format.js";
import { Pages, Task } from "../shared/task.js";
import { FEEDBACK, has, toggled } from "./configuration.js";
import { GROUPS_A_PAGE } from "./selections.js";

export const STATUSES = {
  covered: { name: "Covered", icon: "icon-circle-check good" },
  partial: { name: "Partly covered", icon: "icon-circle-dot-dashed warn" },
  missing: { name: "Not covered", icon: "icon-circle-x bad" },
  filtered: { name: "Filtered out", icon: "icon-funnel-x muted" },
  ignored: { name: "Not diversified", icon: "icon-circle-minus muted" },
};

/** All groups by weight, covered or not. */
export const groupList = {
  bindings: { selection: "<", view: "<", status: "<", onChoose: "&" },
  controller: class {
    static $inject = ["$q"];
    statuses = STATUSES;

    constructor($q) {
      this.groups = new Pages((page) => {
        const { result, source } = this.selection;
        const { status } = this;
        this.view.search = page.search;
        // The first page comes with the panel, so that a toggle takes one request.
        const reply = page.search || page.offset || status || result.groups.length > page.limit
          ? source.explain("groups", { ...page, status })
          : $q.resolve(result);
        return reply.then(({ groups, group_count }) => ({ items: groups, total: group_count }));
      }, GROUPS_A_PAGE);
    }

    $onChanges({ view, status }) {
      if (view) this.groups.search = this.view.search ?? "";
      this.groups.go(status ? 0 : undefined);
    }

    isChosen({ property, bucket }) {
      return !this.view.person && property === this.view.property && bucket === this.view.bucket;
    }
  },
  template: `
    <div class="stack tight ruled">
      <div class="row single">
        <search-box class="grow" pages="$ctrl.groups" label="Search groups"></search-box>
        <select class="fit" aria-label="Show groups" ng-model="$ctrl.view.status"
                ng-options="key as status.name for (key, status) in $ctrl.statuses"><option value="">All groups</option></select>
      </div>
      <task-state task="$ctrl.groups" empty="!$ctrl.groups.total">
        <when-empty>No group matches.</when-empty>
        <div>
          <div class="group-heads" aria-hidden="true">
            <span class="grow">Group, by weight</span><span class="tally">People</span><span class="tally">On panel</span>
          </div>
          <ul class="list groups" aria-label="Groups by weight">
            <li ng-repeat="group in $ctrl.groups.items track by $index">
              <button type="button" class="entry" aria-pressed="{{ $ctrl.isChosen(group) }}" ng-click="$ctrl.onChoose({group: group})"
                      title="Weight {{ group.weight | count }}. Needs {{ group.required | count }}, has {{ group.actual }}.">
                <i class="icon" ng-class="$ctrl.statuses[group.status].icon" role="img" aria-label="{{ $ctrl.statuses[group.status].name }}"></i>
                <span class="grow row single">
                  <group-label ng-class="{bad: group.status === 'missing'}" text="group.label"></group-label>
                  <i class="icon icon-star accent" ng-if="group.priority" role="img" aria-label="Diversified first"></i>
                </span>
                <span class="tally muted">{{ group.size | count }}<span class="unseen"> people,</span></span>
                <span class="tally">{{ group.actual | count }}<small ng-if="group.required && group.required !== 1"> / {{ group.required | count: 1 }}</small>
                  <span class="unseen">on the panel</span></span>
              </button>
            </li>
          </ul>
        </div>
        <list-pager pages="$ctrl.groups" noun="groups"></list-pager>
      </task-state>
    </div>`,
};

/** One group: the four toggles, and its property in the population and in the panel. */
export const groupDetail = {
  bindings: { source: "<", property: "<", bucket: "<", configuration: "<", onBucket: "&", onChange: "&", onClose: "&" },
  controller: class {
    static $inject = ["labels"];
    distribution = new Task();
    series = [{ name: "Eligible people", tone: "neutral" }, { name: "Panel", tone: "accent" }];
    toggles = Object.fromEntries(Object.entries(FEEDBACK).filter(([, { ofPeople }]) => !ofPeople));
    whole = false;

    constructor(labels) {
      this.labels = labels;
    }

    $onChanges({ source, property, bucket }) {
      if (property || bucket) this.whole = false;
      if (source || property) {
        this.distribution.run(() => this.source.explain("distribution", { property: this.property }), () => this.#draw());
      }
      this.#draw();
    }

    get label() {
      return this.labels.group(this.source.datasetId, { property: this.property, bucket: this.bucket });
    }

    get reference() {
      return this.whole ? { property: this.property } : { property: this.property, bucket: this.bucket };
    }

    isOn(key) {
      return has(this.configuration, key, this.reference);
    }

    toggle(key) {
      if (this.whole) this.labels.rememberGroup(this.source.datasetId, this.reference, this.distribution.value?.label);
      this.onChange({ changes: toggled(this.configuration, key, this.reference) });
    }

    #draw() {
      const { property, buckets = [] } = this.distribution.value ?? {};
      this.share = buckets.find(({ bucket }) => property === this.property && bucket === this.bucket);
      this.rows = buckets.map((share) => ({
        bucket: share.bucket,
        label: share.label,
        marked: share === this.share,
        pickable: share.bucket !== null && property === this.property,
        bars: [share.population_share, share.panel_share].map((value) => ({ value, text: percent(value) })),
      }));
    }
  },
  template: `
    <div class="stack">
      <div class="row apart single top">
        <div>
          <small>Group</small>
          <h2><group-label text="$ctrl.label"></group-label></h2>
          <p class="muted">{{ $ctrl.share.population | count }} eligible, {{ $ctrl.share.panel | count }} on the panel</p>
        </div>
        <button type="button" class="quiet sheet-only" aria-label="Close this group" ng-click="$ctrl.onClose()"><i class="icon icon-x"></i></button>
      </div>
      <div class="stack tight" ng-if="$ctrl.configuration">
        <div class="toggles">
          <button type="button" ng-repeat="(key, toggle) in $ctrl.toggles" aria-pressed="{{ $ctrl.isOn(key) }}"
                  title="{{ toggle.help }}" ng-click="$ctrl.toggle(key)">
            <i class="icon" ng-class="'icon-' + toggle.icon"></i>{{ toggle.name }}
          </button>
        </div>
        <label class="hint"><input type="checkbox" ng-model="$ctrl.whole">Apply to every group of this property</label>
      </div>
      <task-state task="$ctrl.distribution">
        <div class="stack tight ruled">
          <h3><bdi class="clamp" title="{{ $ctrl.distribution.value.label }}">{{ $ctrl.distribution.value.label }}</bdi></h3>
          <bar-chart caption="Population against panel" series="$ctrl.series" rows="$ctrl.rows"
                     on-pick="$ctrl.onBucket({bucket: row.bucket})"></bar-chart>
        </div>
      </task-state>
    </div>`,
};
