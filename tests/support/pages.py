"""Reads a page of the desk, and sends its form as a browser without scripts would."""

import re
from html.parser import HTMLParser
from typing import Any

import httpx


def _is_sent(field: dict[str, Any]) -> bool:
    return field.get("type") not in ("file", "checkbox", "radio") or "checked" in field


class Page(HTMLParser):
    """`values` are those of the first form, or of the one that `form` chooses."""

    def __init__(self, http: httpx.Client, answer: httpx.Response) -> None:
        super().__init__()
        self._http, self.status, self.path = http, answer.status_code, answer.url.path
        self.html, self.focus = answer.text, None
        self.mistakes: dict[str, str] = {}
        self.links: list[list[str]] = []
        self.offered: dict[str, list[str]] = {}
        self._forms: list[tuple[dict[str, Any], dict[str, list[str]]]] = []
        self._words: list[str] = []
        self._within: dict[str, dict[str, Any]] = {}
        self.feed(answer.text)
        self.text = " ".join("".join(self._words).split())
        self._form, self.values = self._forms[0] if self._forms else ({}, {})

    @property
    def job(self) -> int:
        assert self.path.startswith("/jobs/"), self.mistakes
        return int(self.path.rpartition("/")[2])

    def form(self, action: str) -> "Page":
        self._form, self.values = next(f for f in self._forms if f[0].get("action") == action)
        return self

    def address_of(self, words: str) -> str:
        return next(address for address, text in self.links if text.strip() == words)

    def follow(self, words: str) -> "Page":
        return Page(self._http, self._http.get(self.address_of(words), follow_redirects=True))

    def send(self, to: str = "", files: Any = None, **changes: Any) -> httpx.Response:
        values, action = self.values | changes, to or self._form["action"]
        if self._form.get("method") != "post":
            return self._http.get(action, params=values, follow_redirects=True)
        return self._http.post(action, data=values, files=files, follow_redirects=True)

    def submit(self, to: str = "", files: Any = None, **changes: Any) -> "Page":
        return Page(self._http, self.send(to, files, **changes))

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        own = self._within[tag] = dict(attrs)
        self._words.append(" " if tag not in ("a", "code", "strong") else "")
        self.focus = self.focus or ("autofocus" in own and own["id"])
        if tag == "form":
            self._forms.append((own, {}))
        elif tag == "a":
            self.links.append([own.get("href", ""), ""])
        elif tag == "option" and "select" in self._within:
            self._take_option(self._within["select"]["name"], own)
        elif tag in ("input", "select", "textarea") and _is_sent(own):
            self._forms[-1][1].setdefault(own["name"], []).append(own.get("value", ""))

    def handle_endtag(self, tag: str) -> None:
        self._within.pop(tag, None)

    def handle_data(self, data: str) -> None:
        self._words.append(data)
        if "a" in self._within:
            self.links[-1][1] += data
        if "textarea" in self._within:
            self._forms[-1][1][self._within["textarea"]["name"]][-1] = data.removeprefix("\n")
        if self._within.get("p", {}).get("class") == "mistake":
            self.mistakes[re.sub("-mistake$", "", self._within["p"]["id"])] = data

    def _take_option(self, name: str, option: dict[str, Any]) -> None:
        select = self._within["select"]
        if "selected" in option or not select.setdefault("has_option", False):
            self._forms[-1][1][name][-1] = option.get("value", "")
        select["has_option"] = True
        if "hidden" not in option:
            self.offered.setdefault(name, []).append(option.get("value", ""))
