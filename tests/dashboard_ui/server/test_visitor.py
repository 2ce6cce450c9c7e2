import subprocess
import sys

ASK = "from dashboard_ui.server.visitor import sign_in_is_set_up; print(sign_in_is_set_up())"


def test_a_slip_in_the_secrets_file_does_not_switch_sign_in_off(tmp_path):
    """In a process of its own, because Streamlit reads its secrets once."""
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text("[auth]\nclient_id = unquoted\n")
    asked = subprocess.run([sys.executable, "-c", ASK], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert asked.stdout == ""
    assert "InputError: The server's secrets.toml cannot be read" in asked.stderr
