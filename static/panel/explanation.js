/** The paper's explanation page: people on the left, groups in the middle, the chosen one on the right. */
export const panelExplanation = {
  // Without a configuration, the panel is only explained and cannot be steered.
  bindings: { selection: "<", before: "<", view: "<", configuration: "<", onChange: "&" },
  controller: class {
    static $inject = ["$element", "labels"];

    constructor($element, labels) {
      Object.assign(this, { $element, labels });
    }

    $onInit() {
      const [first] = this.selection.result.groups;
      if (!this.view.property && first) this.#choose(first);
    }

    showGroup(group) {
      this.#choose(group);
      this.view.person = null;
      this.#reveal();
    }

    showPerson(person) {
      this.view.person = person.id;
      this.#reveal();
    }

    #choose({ property, bucket, label }) {
      this.labels.rememberGroup(this.selection.source.datasetId, { property, bucket }, label);
      Object.assign(this.view, { property, bucket });
    }

    /** On a phone the detail is below the lists, and from the keyboard it is many stops away. */
    #reveal() {
      const detail = this.$element[0].querySelector(".detail");
      detail.focus({ preventScroll: true });
      detail.scrollIntoView({ block: "nearest" });
    }
  },
  template: `
    <div class="panes">
      <section class="card" aria-label="People">
        <panel-people selection="$ctrl.selection" before="$ctrl.before" chosen="$ctrl.view.person"
                      on-choose="$ctrl.showPerson(person)"></panel-people>
      </section>
      <section class="card stack" aria-label="Groups">
        <coverage-summary selection="$ctrl.selection"></coverage-summary>
        <group-list selection="$ctrl.selection" view="$ctrl.view" on-choose="$ctrl.showGroup(group)"></group-list>
      </section>
      <section class="card detail" aria-label="Detail" tabindex="-1">
        <person-card ng-if="$ctrl.view.person" source="$ctrl.selection.source" person-id="$ctrl.view.person"
                     configuration="$ctrl.configuration" on-change="$ctrl.onChange({changes: changes})"
                     on-group="$ctrl.showGroup(group)" on-close="$ctrl.view.person = null"></person-card>
        <group-detail ng-if="!$ctrl.view.person && $ctrl.view.property" source="$ctrl.selection.source"
                      property="$ctrl.view.property" bucket="$ctrl.view.bucket" on-bucket="$ctrl.view.bucket = bucket"
                      configuration="$ctrl.configuration" on-change="$ctrl.onChange({changes: changes})"></group-detail>
      </section>
    </div>`,
};
