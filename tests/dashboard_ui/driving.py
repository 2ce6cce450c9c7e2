"""Drives one page without a browser."""

from streamlit.testing.v1 import AppTest

from dashboard_core.files import project_root


class Page:
    """`opened` holds the tabs and expanders that stay open, by their keys. `tab` is that of the address."""

    def __init__(self, name, opened=None, tab=None):
        self.app = AppTest.from_file(str(project_root() / "pages" / f"{name}.py"), default_timeout=60)
        if tab:
            self.app.query_params["tab"] = tab
        self.opened = opened or {}
        self.run()

    def run(self):
        for key, value in self.opened.items():
            self.app.session_state[key] = value
        assert not self.app.run().exception

    def find(self, label):
        kinds = ("selectbox", "multiselect", "number_input", "text_input", "checkbox", "button")
        found = [each for kind in kinds for each in getattr(self.app, kind) if each.label.startswith(label)]
        return min(found, key=lambda each: len(each.label))

    def set(self, label, value=True):
        self.find(label).set_value(value)
        self.run()

    @property
    def text(self):
        return " ".join(each.value for kind in ("markdown", "warning", "toast") for each in getattr(self.app, kind))
