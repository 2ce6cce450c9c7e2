from launcher import pip_settings

# As `pip config list` prints them.
LISTING = r""":env:.default-timeout='180.0'
:env:.index-url='https://me:a=b@mirror.example/simple'
global.cert='C:\\certificates\\hospital.pem'
global.index-url='https://old.example/simple'
global.proxy='http://old.example:80'
download.no-index='true'
install.proxy='http://proxy.example:3128'
install.trusted-host='\nmirror.example\nother.example'
"""


def test_a_hospitals_settings_reach_uv_in_pips_order_of_precedence():
    settings = pip_settings.read(LISTING)
    assert pip_settings.for_uv(settings, {"SSL_CERT_FILE": "general.pem"}) == {
        "UV_INDEX_URL": "https://me:a=b@mirror.example/simple",
        "UV_INSECURE_HOST": "mirror.example other.example",
        "UV_HTTP_TIMEOUT": "180",
        "UV_SYSTEM_CERTS": "true",
        "SSL_CERT_FILE": r"C:\certificates\hospital.pem",
        "HTTP_PROXY": "http://proxy.example:3128",
        "HTTPS_PROXY": "http://proxy.example:3128",
    }
    assert pip_settings.options_for_uv(settings) == []


def test_what_is_set_for_uv_itself_stands():
    given = {"UV_INDEX_URL": "https://uv.example/simple"}
    assert pip_settings.for_uv(pip_settings.read(LISTING), given)["UV_INDEX_URL"] == given["UV_INDEX_URL"]


def test_a_folder_of_wheels_serves_without_an_index_and_a_missing_one_is_passed_over(tmp_path):
    places = f"{tmp_path.as_uri()} {(tmp_path / 'gone').as_uri()} gone https://wheels.example"
    settings = {"find-links": places, "no-index": "1"}
    assert pip_settings.for_uv(settings, {})["UV_FIND_LINKS"] == f"{tmp_path.as_uri()},https://wheels.example"
    assert pip_settings.options_for_uv(settings) == ["--no-index"]
