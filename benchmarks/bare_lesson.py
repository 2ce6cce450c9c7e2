"""The least that Streamlit can do with the playground's charts: one slider, and every chart made beforehand."""

from typing import Any

import streamlit as st

from dashboard_core.lessons.playground import Pretend, Setting, play
from dashboard_ui.lessons.drawing import packed_chart


@st.cache_resource
def charts() -> dict[int, dict[str, Any]]:
    sharp, blunt = Setting().models
    settings = {tenths: Setting((Pretend(sharp.auc, tenths / 10), blunt)) for tenths in range(-30, 31)}
    return {tenths: packed_chart({0: play(setting)}) for tenths, setting in settings.items()}


st.set_page_config(layout="wide")
shift = st.slider("A shift", -3.0, 3.0, Setting().models[0].shift, 0.1, key="shift_a")
st.vega_lite_chart(spec=charts()[round(10 * shift)], width="stretch")
