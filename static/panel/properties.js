import { Pages, Task } from "../shared/task.js";

/** Searches a dataset's properties. Its list shows only while there is something typed, unless it is `open`. */
export const propertyPicker = {
  bindings: { datasetId: "<", label: "@", open: "<", onPick: "&" },
  controller: class {
    static $inject = ["datasets"];

    constructor(datasets) {
      this.properties = new Pages((page) => datasets.properties(this.datasetId, page), 6);
    }

    $onInit() {
      if (this.open) this.properties.go(0);
    }

    pick(property) {
      if (!this.open) this.properties.search = "";
      this.onPick({ property });
    }
  },
  template: `
    <div class="stack tight">
      <search-box pages="$ctrl.properties" label="{{ $ctrl.label }}"></search-box>
      <task-state ng-if="$ctrl.open || $ctrl.properties.search" task="$ctrl.properties" empty="!$ctrl.properties.total">
        <when-empty>No property matches.</when-empty>
        <ul class="list" aria-label="Properties">
          <li ng-repeat="property in $ctrl.properties.items track by $index">
            <button type="button" class="entry" title="{{ property.label }}" ng-click="$ctrl.pick(property)">
              <i class="icon icon-plus accent"></i>
              <span class="grow"><bdi class="clamp longer">{{ property.label }}</bdi></span>
              <small>{{ property.buckets.length | counted: "group" }}</small>
            </button>
          </li>
        </ul>
        <list-pager pages="$ctrl.properties" noun="properties"></list-pager>
      </task-state>
    </div>`,
};

/** A set of properties, as chips with a search to add more. Its content is shown while the set is empty. */
export const propertyChips = {
  bindings: { datasetId: "<", legend: "@", names: "<", onChange: "&" },
  transclude: true,
  controller: class {
    add({ name }) {
      this.onChange({ names: [...new Set([...this.names, name])] });
    }

    remove(name) {
      this.onChange({ names: this.names.filter((other) => other !== name) });
    }
  },
  template: `
    <fieldset class="stack tight">
      <legend>{{ $ctrl.legend }}</legend>
      <div class="row">
        <small ng-if="!$ctrl.names.length" ng-transclude></small>
        <span class="chip" ng-repeat="name in $ctrl.names track by $index">
          <bdi class="clip">{{ name }}</bdi>
          <button type="button" class="quiet" aria-label="Remove {{ name }}" ng-click="$ctrl.remove(name)"><i class="icon icon-x"></i></button>
        </span>
      </div>
      <property-picker dataset-id="$ctrl.datasetId" label="Add a property" on-pick="$ctrl.add(property)"></property-picker>
    </fieldset>`,
};

/** A field for the name of a dataset's column, which is completed for those who may see the columns. */
export const columnField = {
  bindings: { datasetId: "<", label: "@", hint: "@", column: "<", onChange: "&" },
  controller: class {
    static $inject = ["datasets", "session"];
    names = new Task();

    constructor(datasets, session) {
      Object.assign(this, { datasets, session });
    }

    complete() {
      if (this.session.designs) this.names.run(() => this.datasets.columnNames(this.datasetId, this.column));
    }
  },
  template: `
    <label>{{ $ctrl.label }}
      <input ng-attr-list="columns-{{ $id }}" ng-model="$ctrl.column" ng-focus="$ctrl.complete()"
             ng-change="$ctrl.onChange({column: $ctrl.column}); $ctrl.complete()">
      <small>{{ $ctrl.hint }}</small>
    </label>
    <datalist id="columns-{{ $id }}"><option ng-repeat="name in $ctrl.names.value track by $index" ng-value="name"></option></datalist>`,
};
