const SHORT_QUESTION = 36;
const ENDING = /(?<= )(?:\[[^\]]{1,40}\]\W*|\S.{0,16})$/s;

/**
 * Survey questions are long, and those of one grid differ only in their last words: "… the cuisine of Italy: 5".
 * So a label keeps the question's ending and the answer, and is cut before them.
 */
export const groupLabel = {
  bindings: { text: "<" },
  controller: class {
    $onChanges() {
      const [, question, answer] = /^(.*[:?] )(.+)$/s.exec(this.text) ?? [null, this.text ?? "", ""];
      const cut = (question.length > SHORT_QUESTION && ENDING.exec(question)?.index) || question.length;
      Object.assign(this, { start: question.slice(0, cut), ending: question.slice(cut), answer });
    }
  },
  template: `<bdi class="group-label" title="{{ $ctrl.text }}"><span>{{ $ctrl.start }}</span><span>{{ $ctrl.ending }}</span><span>{{ $ctrl.answer }}</span></bdi>`,
};
