import pytest

from dashboard_core.files import project_root


@pytest.mark.parametrize(("call", "allowed"), [(".download_button(", []), ("run_every=", ["polling.py"])])
def test_pages_use_the_one_download_and_the_one_timer(call, allowed):
    """Streamlit's own download button loses files on a busy server, and serves anyone who has the address."""
    sources = [path for folder in ("pages", "src/dashboard_ui") for path in (project_root() / folder).rglob("*.py")]
    assert [path.name for path in sources if call in path.read_text(encoding="utf-8")] == allowed
