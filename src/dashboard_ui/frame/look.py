"""The parts of the look that the theme in .streamlit/config.toml cannot set."""

import streamlit as st

ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" width="32" height="32">
<rect width="32" height="32" rx="7" fill="#0b6e8a"/>
<path d="M7 25C7 12 12 7 25 7" fill="none" stroke="#fff" stroke-width="3.2" stroke-linecap="round"/>
<path d="M7 25 25 7" stroke="#9fd8e8" stroke-width="1.6" stroke-dasharray="2.5 2.5"/></svg>"""
LOGO = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 180 32" width="180" height="32">{ICON}
<text x="40" y="23" textLength="136" lengthAdjust="spacingAndGlyphs" font-family="sans-serif" font-size="21"
font-weight="700" fill="#1a8bab">cohortbench</text></svg>"""
# Tighter than Streamlit's own spacing, so that the whole menu and what is under it fit a laptop's screen.
SPACING = """<style>
[data-testid=stSidebarHeader] { margin-bottom: 0; }
[data-testid=stSidebarNavLink] { margin-block: 0; }
[data-testid=stSidebarNavLink], [data-testid=stNavSectionHeader] { line-height: 1.7; }
[data-testid=stNavSectionHeader] { margin-top: 0.3rem; }
[data-testid=stSidebarNavSeparator] { padding-top: 0.6rem; }
[data-testid=stSidebarUserContent] { padding-block: 0.6rem 0; }
[data-testid=stSidebarUserContent] button { min-height: 1.7rem; }
[data-testid=stBottomBlockContainer] { padding-block: 0.6rem; border-top: 1px solid #8884; }
.st-key-chart_library { position: fixed; left: -999px; width: 50px; visibility: hidden; }
@media (min-width: 800px) {
    [data-testid=stMainBlockContainer], [data-testid=stBottomBlockContainer] { padding-inline: 2.5rem; }
}
</style>"""


def apply() -> None:
    """Call this before drawing the menu. With no icon set, Streamlit fetches the page's own from the web."""
    st.set_page_config(page_icon=ICON, layout="wide", initial_sidebar_state=230)
    st.logo(LOGO, icon_image=ICON)
    st.html(SPACING)


def load_chart_library() -> None:
    """An unseen chart. The browser then loads Plotly while the user chooses, not when the first model arrives."""
    st.container(key="chart_library").plotly_chart(
        {"data": [{"type": "scatter"}]}, height=50, config={"staticPlot": True}
    )
