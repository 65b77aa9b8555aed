"""Comparing Podium with the other methods."""

import re

from playwright.sync_api import expect


def test_a_comparison_is_run_drawn_and_downloaded(app, api, staff):
    app.sign_in("designer", f"{staff}/compare")
    app.sees("No comparison yet.")
    app.field("People").fill("4")
    app.page.get_by_text("More options").click()
    app.field("Add a property").fill("team")
    app.press(re.compile("^team"))
    app.field("Other panel sizes").check()
    app.press("Compare")
    app.sees("What was found")

    job = api.get(f"{staff}/evaluations").json()["items"][0]
    result = api.get(f"/jobs/{job['id']}").json()["result"]
    app.sees(result["summary"][0])
    drift = next(metric for metric in result["metrics"] if metric["key"] == "drift")
    chart = app.page.get_by_role("table", name=drift["label"], exact=True).first
    for method in ("podium", "random", "stratified"):
        scores = result["methods"][method]
        row = chart.get_by_role("row").filter(has=app.page.get_by_text(scores["label"], exact=True))
        expect(row).to_contain_text(f"{scores['drift']:.1%}")
    expect(app.page.locator("line-chart")).to_have_count(len(result["experiments"]["sizes"]["charts"]))
    app.audit("comparison")
    assert "<svg" in app.download("Download the report").path().read_text(encoding="utf-8")
