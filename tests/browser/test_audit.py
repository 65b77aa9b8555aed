"""The checks that every other test relies on do notice faults."""


def test_faults_are_noticed(app):
    app.go("/")
    app.sees("Sign in")
    app.page.evaluate("""() => {
        const card = document.querySelector(".card");
        card.insertAdjacentHTML("beforeend", `<button></button><p style="color: red">Red</p>`);
        card.insertAdjacentHTML("beforeend", `<p class="number">${"wide ".repeat(50)}</p>`);
        console.error("Something broke");
    }""")
    app.audit("faulty")
    noticed = "\n".join(app.faults)
    app.faults.clear()
    for fault in ("button-name", "CSP violation", "too wide", "Something broke"):
        assert fault in noticed
