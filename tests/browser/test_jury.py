"""Choosing a jury in each way, and getting its verdict. The figures are those of Zheng et al. (EDBT 2015)."""

import random

from playwright.sync_api import expect

from tests.browser.app import as_file
from tests.conftest import EXAMPLES

PAID = EXAMPLES / "jurors-paid.csv"


def jurors(app):
    return app.page.get_by_role("region", name="Jurors and votes").locator("tbody th")


def error(app):
    return app.page.locator("jury-figures dd").first


def test_from_a_file_and_a_budget_to_a_verdict(app):
    app.sign_in("designer", "/juries")
    app.sees("The jury appears here")
    app.audit("jury-empty")
    app.press("Upload")
    app.field("Candidates").set_input_files(PAID)
    app.press("Find the best jury")
    expect(app.page.get_by_role("img", name="Error against Budget")).to_be_visible()
    app.sees("Where the error figure comes from")

    app.field("Slide the limit").press("Home")
    expect(jurors(app)).to_have_count(1)
    app.field("Budget").fill("10")
    expect(error(app)).to_have_text("20%")
    app.field("Budget").fill("15")
    expect(error(app)).to_have_text("15.5%")
    expect(jurors(app)).to_have_text(["C", "G", "B"])

    app.press("C votes yes")
    app.sees("So far: yes")
    app.press("G votes no")
    app.press("B votes no")
    app.sees("Verdict: no")
    app.audit("jury")

    app.press("Save jury")
    app.field("Name").fill("Launch or not")
    app.confirm("Save")
    expect(app.page.get_by_role("heading", name="Launch or not")).to_be_visible()
    expect(jurors(app)).to_have_text(["C", "G", "B"])
    app.audit("saved-jury")


def test_typed_and_pasted_candidates(app):
    app.resume("viewer", "/juries")
    for row, (name, rate) in enumerate([("Ada", "10%"), ("Ben", "0.2"), ("Cai", "often")], 1):
        app.field(f"Name {row}").fill(name)
        app.field(f"How often wrong {row}").fill(rate)
    with app.refused(422):
        app.press("Find the best jury")
        expect(app.page.get_by_role("alert")).to_contain_text("often")
    app.field("How often wrong 3").fill("20%")
    app.press("Find the best jury")
    expect(error(app)).to_have_text("7.2%")
    app.field("Most jurors").fill("1")
    expect(jurors(app)).to_have_text(["Ada"])
    expect(app.button("Save jury")).to_have_count(0)

    app.press("Paste")
    app.field("Cells from a spreadsheet").fill(PAID.read_text().replace(",", "\t"))
    app.press("Find the best jury")
    app.field("Budget").fill("20")
    expect(jurors(app)).to_have_text(["C", "A", "G"])
    app.field("Voting").select_option(label="Reliable jurors count more")
    expect(app.page.get_by_role("columnheader", name="Weight")).to_be_visible()
    expect(app.field("Budget")).to_have_value("20")


def test_answer_histories_and_retweets(app):
    draw = random.Random(0)
    answers = [
        f"t{task},w{worker},{int((task % 2 == 0) == (draw.random() > 0.1 + worker / 20))}"
        for task in range(60)
        for worker in range(7)
    ]
    app.resume("designer", "/juries")
    app.press("Past answers")
    app.field("Answers").set_input_files(as_file("answers.csv", "task,worker,label", *answers))
    truth = [f"t{task},{int(task % 2 == 0)}" for task in range(60)]
    app.field("Right answers").set_input_files(as_file("truth.csv", "task,truth", *truth))
    app.press("Find the best jury")
    app.sees("Measured on past answers")
    app.sees("95% interval")

    app.press("Retweets")
    retweets = ["retweeter,author", *(f"fan{n},star" for n in range(6)), "fan1,fan2"]
    app.field("Retweets").set_input_files(as_file("retweets.csv", *retweets))
    app.press("Find the best jury")
    app.sees("Assumed from a ranking")
    expect(jurors(app).first).to_have_text("star")


def test_a_datasets_people_and_an_error_target(app, api, tmp_path):
    rows = ["id,wrong,asks", "A,0.1,9", "B,0.2,2", "C,0.2,2", "D,0.2,2", "Gone,0.01,1"]
    (tmp_path / "experts.csv").write_text("\n".join(rows))
    api.post(f"/datasets/{api.upload(tmp_path / 'experts.csv')['id']}/opt-outs", json={"people": ["Gone"]})
    app.resume("designer", "/juries")
    app.press("Dataset")
    app.field("experts.csv").check()
    app.field("Column of error rates").fill("wrong")
    app.field("Column of prices").fill("asks")
    app.press("Find the best jury")
    expect(error(app)).to_have_text("7.2%")

    app.field("Or the cheapest").fill("11")
    expect(jurors(app)).to_have_text(["B", "C", "D"])
    expect(error(app)).to_have_text("10.4%")  # 3 * 0.2² * 0.8 + 0.2³
    expect(app.field("Budget")).to_have_value("6")
    with app.refused(422):
        app.field("Or the cheapest").fill("1")
        app.sees("wrong at most 1% of the time")
    app.field("Slide the limit").press("Home")
    expect(jurors(app)).to_have_count(1)
    expect(app.field("Or the cheapest")).to_have_value("")
