"""The least that Streamlit can do with the playground's charts: one slider, and every chart made beforehand."""

import streamlit as st

from dashboard_core.lessons.playground import Pretend, Setting, play
from dashboard_ui.lessons import drawing


@st.cache_resource
def charts() -> dict[int, drawing.Drawn]:
    sharp, blunt = Setting().models
    settings = {tenths: Setting((Pretend(sharp.auc, tenths / 10), blunt)) for tenths in range(-30, 31)}
    return {tenths: drawing.Drawn.of(play(setting)) for tenths, setting in settings.items()}


st.set_page_config(layout="wide")
drawing.apply_style()
shift = st.slider("A shift", -3.0, 3.0, Setting().models[0].shift, 0.1, key="shift_a")
drawing.draw(charts()[round(10 * shift)])
