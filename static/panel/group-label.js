/** Survey questions are long, and the answer at the end is what tells their groups apart. So the question is what gets cut. */
export const groupLabel = {
  bindings: { text: "<" },
  controller: class {
    $onChanges() {
      [, this.question, this.answer] = /^(.*[:?] )(.+)$/s.exec(this.text) ?? [null, this.text, ""];
    }
  },
  template: `<bdi class="group-label" title="{{ $ctrl.text }}"><span>{{ $ctrl.question }}</span><span>{{ $ctrl.answer }}</span></bdi>`,
};
