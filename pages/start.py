"""What is this, and where do I begin?"""

import streamlit as st

st.title("Compare clinical prediction models")
st.write("Train several models on one cohort, test them on people they have never seen, and see which to trust.")
