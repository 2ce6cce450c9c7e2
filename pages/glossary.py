"""What does this word mean?"""

import streamlit as st

from dashboard_core.files import project_root

heading, terms = (project_root() / "docs" / "glossary.md").read_text(encoding="utf-8").split("\n", 1)
st.title(heading.removeprefix("# "))
st.container(width=820).markdown(terms)
