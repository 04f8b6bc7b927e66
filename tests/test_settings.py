import pytest

from splendor_pbem.refusals import HostError
from splendor_pbem.settings import Settings, load_settings

PUBLIC = {
    "BASE_URL": "https://splendor.example.org",
    "MAIL_SERVER": "smtp.example.org",
    "MAIL_DEFAULT_SENDER": "games@example.org",
    "ORGANISERS": "anyone",
}


@pytest.fixture(autouse=True)
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in Settings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)

    def load_with(**given):
        for name, value in given.items():
            monkeypatch.setenv(name, value)
        return load_settings()

    return load_with


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"PORT": "eighty"}, "PORT"),
        ({"PORT": "70000"}, "PORT"),
        ({"SPLENDOR_DATA_DIR": "~nobody-at-all/games"}, "SPLENDOR_DATA_DIR"),
        ({"MAIL_USERNAME": "host", "MAIL_PASSWORD": "hunter2"}, "MAIL_SERVER"),
        ({"SWEEP_SECONDS": "nan"}, "SWEEP_SECONDS"),
        ({"MAIL_USE_TLS": "maybe"}, "MAIL_USE_TLS"),
        ({"BASE_URL": "splendor.example.org"}, "BASE_URL"),
        ({"BASE_URL": "http://localhost:port"}, "BASE_URL"),
        ({"DATABASE_URL": "mysql://u:hunter2@h/db"}, "DATABASE_URL"),
        ({"DATABASE_URL": "postgres://u:hunter2@h/db"}, "SECRET_KEY"),
        ({"HOST": "0.0.0.0", "BASE_URL": "http://127.0.0.1:8000"}, "MAIL_SERVER"),
        (PUBLIC | {"MAIL_SERVER": ""}, "MAIL_SERVER"),
        (PUBLIC | {"MAIL_SERVER": "smtp.example.org:587"}, "MAIL_SERVER"),
        (PUBLIC | {"MAIL_DEFAULT_SENDER": "games"}, "MAIL_DEFAULT_SENDER"),
        (PUBLIC | {"MAIL_USE_TLS": "1", "MAIL_USE_SSL": "1"}, "MAIL_USE_SSL"),
        (PUBLIC | {"MAIL_PASSWORD": "hunter2"}, "MAIL_USERNAME"),
        (PUBLIC | {"ORGANISERS": ""}, "ORGANISERS"),
        (PUBLIC | {"ORGANISERS": "everybody"}, "ORGANISERS"),
    ],
)
def test_a_wrong_setting_is_named_and_no_password_is_shown(load, given, named):
    with pytest.raises(HostError, match=named) as refusal:
        load(**given)

    assert "hunter2" not in str(refusal.value)


def test_with_nothing_set_it_is_a_local_trial(load):
    settings = load()

    assert (settings.is_trial, settings.url) == (True, "http://127.0.0.1:8000")


def test_only_a_filled_upper_case_name_overrides_the_defaults(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("PORT=9001\nHOST=\nproxies=1\nOTHER=1\n")
    monkeypatch.setenv("PORT", " ")
    monkeypatch.setenv("proxies", "2")
    monkeypatch.setenv("SWEEP_SECONDS", " 3 ")

    settings = load_settings(port="9000", host="localhost")

    assert (settings.port, settings.host, settings.proxies, settings.sweep_seconds) == (9001, "localhost", None, 3)
    assert Settings().sweep_seconds is None


def test_the_word_false_is_false(load):
    assert load(**PUBLIC, MAIL_USE_TLS="false").mail_use_tls is False


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_a_dotenv_file_reads_the_same_from_any_editor_and_the_environment_wins(load, tmp_path, encoding):
    lines = 'PORT=9001\r\nexport SECRET_KEY="a${b}c"\r\nOTHER=1\r\nHOST=localhost\r\n'
    (tmp_path / ".env").write_bytes(lines.encode(encoding))

    settings = load(HOST="127.0.0.2")

    assert (settings.port, settings.secret(), settings.host) == (9001, "a${b}c", "127.0.0.2")


@pytest.mark.parametrize(("secret", "encoding"), [("пароль", "cp1251"), ("Zoë", "cp1252")])
def test_a_secret_in_a_dotenv_file_is_never_guessed(load, tmp_path, secret, encoding):
    (tmp_path / ".env").write_text(f"SECRET_KEY={secret}\n", "utf-8")
    assert load().secret() == secret

    (tmp_path / ".env").write_text(f"SECRET_KEY={secret}\n", encoding)
    with pytest.raises(HostError, match=r"Can't read \.env: save it as UTF-8\."):
        load()


@pytest.mark.parametrize("saved", [b"", b"#\n"])
def test_a_dotenv_file_may_set_nothing(load, tmp_path, saved):
    (tmp_path / ".env").write_bytes(saved)
    assert load().port == 8000


def test_the_secret_is_generated_once_and_kept_private(load, tmp_path):
    settings = load(SPLENDOR_DATA_DIR=str(tmp_path / "data"))

    assert settings.secret() == load().secret()
    assert (tmp_path / "data/secret_key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("line", ["MAIL_SERVER smtp.example.org", "MAIL_SERVER", 'MAIL_PASSWORD="open'])
def test_a_dotenv_line_that_cannot_be_read_is_named(load, tmp_path, line):
    (tmp_path / ".env").write_text(f"PORT=9001\n{line}\n")

    with pytest.raises(HostError, match="line 2"):
        load()


def test_a_password_without_tls_and_loopback_links_in_real_mail_are_warned_of(load):
    warnings = load(**PUBLIC | {"BASE_URL": "", "MAIL_USERNAME": "host", "MAIL_PASSWORD": "hunter2"}).warnings

    assert ["MAIL_USE_TLS" in warnings[0], "BASE_URL" in warnings[1]] == [True, True]


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("port=9001", ".env, line 3: port is ignored. Did you mean PORT?"),
        ("ORGANIZERS=anyone", ".env, line 3: ORGANIZERS is ignored. Did you mean ORGANISERS?"),
        ("c2VjcmV0==", ".env, line 3 is ignored: it names no setting that is read from this file."),
    ],
)
def test_a_dotenv_name_that_is_no_setting_is_warned_of(load, tmp_path, line, warning):
    (tmp_path / ".env").write_text(f"HOST=localhost\n\n{line}\n")

    assert load().warnings[0] == warning


def test_a_misspelt_dotenv_name_is_shown_with_the_fault_that_it_causes(load, tmp_path):
    (tmp_path / ".env").write_text("MAIL_SEVER=smtp.example.org\nMAIL_USERNAME=host\nMAIL_PASSWORD=hunter2\n")

    with pytest.raises(HostError, match=r"(?s)MAIL_SERVER is required.*MAIL_SEVER is ignored"):
        load()
