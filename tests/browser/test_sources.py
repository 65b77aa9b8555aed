"""AngularJS is past its end of life. The app avoids every feature that has an open advisory, and these keep it so."""

import re

import pytest

from tests.conftest import ROOT

STATIC, TEMPLATES = ROOT / "static", ROOT / "templates"
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [*STATIC.rglob("*"), *TEMPLATES.rglob("*")]
    if path.suffix in (".js", ".css", ".html") and "vendor" not in path.parts
}

# Each rule has a pattern, and an example that it must catch.
FORBIDDEN = {
    "ngSanitize": (r"ngSanitize|\$sanitize|\blinky\b", "$sanitize(text)"),
    "ngResource": (r"ngResource|\$resource", "$resource('/x')"),
    "HTML from data": (r"ng-bind-html|ngBindHtml|\$sce\b|(inner|outer|Adjacent)HTML|\.html\(", "ng-bind-html"),
    "compiling at run time": (r"\$(compile|parse|eval|interpolate)\b|\beval\(|new Function", "$scope.$eval(x)"),
    "angular.copy, which deep watches use too": (r"angular\.(copy|merge)|\$watch\(.*, true\)", "$watch(x, f, true)"),
    "srcset": (r"srcset", "ng-srcset"),
    "bound images and links in SVG": (r"<image\b|<use\b|xlink:href|ng-src|ng-attr-(href|src)", "<image ng-href>"),
    "input type=url": (r"type=[\"']?url", '<input type="url">'),
    "AngularJS's number formats": (r"\|\s*(currency|number|date)\b", "{{ x | currency }}"),
    "templates from URLs": (r"templateUrl|ng-include", "ng-include"),
    "links that start with data": (
        r"ng-href=\"(?!#!/\w+/|panels/)|\s(href|src|action)=\"\{\{(?! *(url_for|request\.script_root))",
        'ng-href="{{ x }}"',
    ),
    "inline style": (r"[\s-]style=|<style", '<p ng-style="x">'),
    "inline script": (r"<script(?![^>]*\ssrc=)|\son[a-z]+=\"|javascript:", '<p onclick="x">'),
    "await, after which nothing is redrawn": (r"\b(async|await)\s", "await x"),
    "other hosts": (r"(href|src)=\"(https?:)?//|url\(\"?(https?:)?//|from \"https?:", 'src="https://cdn.example"'),
    "unescaped Jinja": (r"\|\s*safe\b|autoescape", "{{ x | safe }}"),
}


@pytest.mark.parametrize("rule", FORBIDDEN)
def test_no_source_uses(rule):
    pattern, example = FORBIDDEN[rule]
    assert re.search(pattern, example)
    assert "static/main.js" in SOURCES
    assert not [f"{name}: {found[0]}" for name, text in SOURCES.items() if (found := re.search(pattern, text))]


def test_only_the_shell_loads_angularjs_and_it_renders_no_data():
    assert [name for name, text in SOURCES.items() if re.search(r"angular(-route)?\.min\.js", text)] == [
        "templates/app.html"
    ]
    shell = SOURCES["templates/app.html"] + SOURCES["templates/base.html"]
    assert set(re.findall(r"\{\{ *(\w+)", shell)) == {"url_for", "csrf_token"}
    assert " ng-csp" in shell
    assert "strictDi: true" in SOURCES["static/main.js"]


def test_templates_are_constants():
    templates = [found for text in SOURCES.values() for found in re.findall(r"template: `(.*?)`", text, re.DOTALL)]
    assert len(templates) > 40
    assert not [part for template in templates for part in re.findall(r"\$\{(.*?)\}", template) if not part.isupper()]


def test_the_vendored_icons_are_those_in_use():
    vendored = set(re.findall(r"\.icon-([\w-]+)", (STATIC / "vendor" / "lucide.css").read_text()))
    assert vendored == set(re.findall(r"\bicon(?:-(?!only)|=\"|: \"(?!icon-))([a-z][\w-]*)", "".join(SOURCES.values())))
