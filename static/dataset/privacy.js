import { Pages } from "../shared/task.js";

/** Opt-outs, which designers record, and erasure, which is for admins. */
export const datasetPrivacy = {
  bindings: { dataset: "<", onChange: "&" },
  controller: class {
    static $inject = ["datasets", "session"];

    constructor(datasets, session) {
      Object.assign(this, { datasets, session });
      this.optOuts = new Pages((page) => datasets.optOuts(this.dataset.id, page));
    }

    $onChanges() {
      this.optOuts.go();
    }

    get people() {
      return (this.typed ?? "").split("\n").map((line) => line.trim()).filter(Boolean);
    }

    showErased({ erased }) {
      this.erased = erased;
      this.onChange();
    }
  },
  template: `
    <div ng-class="{'with-aside': $ctrl.session.administers}">
      <section class="card stack">
        <div class="row apart">
          <div class="grow">
            <h2>Opt-outs</h2>
            <p class="muted">These people are never selected again, in this version or in later ones.</p>
          </div>
          <dialog-button label="Add opt-outs" icon="plus" confirm="Opt them out" on-open="$ctrl.typed = ''"
                         action="$ctrl.datasets.optOut($ctrl.dataset.id, $ctrl.people)" on-done="$ctrl.optOuts.go(0)">
            <label>Ids or e-mail addresses, one on each line<textarea rows="6" required ng-model="$ctrl.typed"></textarea></label>
          </dialog-button>
        </div>
        <task-state task="$ctrl.optOuts" empty="!$ctrl.optOuts.total">
          <when-empty>Nobody has opted out.</when-empty>
          <table>
            <thead><tr><th>Id</th><th>E-mail address</th><th class="wide-only">Since</th><td></td></tr></thead>
            <tbody>
              <tr ng-repeat="optOut in $ctrl.optOuts.items track by optOut.id">
                <td><bdi class="clamp">{{ optOut.person || "–" }}</bdi></td>
                <td><bdi class="clamp">{{ optOut.email || "–" }}</bdi></td>
                <td class="wide-only">{{ optOut.created_at | day }}</td>
                <td class="actions">
                  <delete-button ng-if="$ctrl.session.administers" verb="Take back" about="the opt-out of {{ optOut.person || optOut.email }}"
                                 action="$ctrl.datasets.undoOptOut($ctrl.dataset.id, optOut.id)" on-done="$ctrl.optOuts.go()">
                    They can then be selected again. Do this only if they have asked for it.
                  </delete-button>
                </td>
              </tr>
            </tbody>
          </table>
          <list-pager pages="$ctrl.optOuts" noun="opt-outs"></list-pager>
        </task-state>
      </section>
      <section class="card stack" ng-if="$ctrl.session.administers">
        <div>
          <h2>Erasure</h2>
          <p class="muted">Removes people's data from every version and every saved panel of this dataset.</p>
        </div>
        <div class="row">
          <dialog-button label="Erase people" icon="trash-2" look="danger" confirm="Erase for good" danger="true" on-open="$ctrl.typed = ''"
                         action="$ctrl.datasets.erase($ctrl.dataset.id, $ctrl.people)" on-done="$ctrl.showErased(value)">
            <label>Ids or e-mail addresses, one on each line<textarea rows="6" required ng-model="$ctrl.typed"></textarea></label>
            <p>This cannot be undone. Files that were already exported are not changed.</p>
          </dialog-button>
          <span class="good" role="status"><span ng-if="$ctrl.erased !== undefined">Erased {{ $ctrl.erased | people }}.</span></span>
        </div>
      </section>
    </div>`,
};
