import pytest

from vihje import VihjeError
from vihje.config import Settings, projects


def gather(tmp_path, toml, **given):
    (tmp_path / "vihje.toml").write_text(toml, encoding="utf-8", newline="")
    return Settings.load(tmp_path / "vihje.toml", **given)


def test_a_config_as_notepad_saves_it(tmp_path):
    settings = gather(tmp_path, '\ufeffLabel-Language = "sv"\r\rlimit\xa0= "5"\r\n')
    assert (settings.label_language, settings.limit) == ("sv", 5)


def test_what_is_given_overrides_the_file(tmp_path):
    settings = gather(tmp_path, "limit = 5\nthreshold = 0.5", limit=None, threshold=0)
    assert (settings.limit, settings.threshold) == (5, 0)


def test_paths_are_relative_to_the_file(tmp_path):
    (tmp_path / "fi").mkdir()
    (tmp_path / "et").mkdir()
    settings = gather(tmp_path, 'names = "fast"\n[subjects]\nfi = "fi"\net = "et"')
    assert settings.subjects == (str(tmp_path / "fi"), str(tmp_path / "et"))
    assert settings.names == "fast"


def test_a_named_project_adds_to_the_top_level(tmp_path):
    (tmp_path / "yso").mkdir()
    toml = 'title = "All"\nlimit = 5\narchive = "news.db"\n[projects.yso-fi]\nSubjects = "yso"'
    assert gather(tmp_path, toml).subjects == ()
    top, named = projects(tmp_path / "vihje.toml", threshold=0.2).values()
    assert (top.title, top.archive) == ("All", str(tmp_path / "news.db"))
    assert (named.title, named.limit, named.threshold) == (None, 5, 0.2)
    assert named.subjects == (str(tmp_path / "yso"),)


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("limt = 5", "vihje.toml: Unknown setting 'limt'. Did you mean 'limit'"),
        ("limit = 2.5", "'limit' cannot be 2.5: it must be a whole number"),
        ("[projects]\nlimit = 5", "a project has no name"),
        ('[projects."a/b"]', "cannot be called 'a/b'"),
        ("[projects.a]\nlimt = 5", "Unknown setting 'limt'"),
        ("a." * 200 + "b = 1", "over 100 parts"),
        ("limit = 0", "must be 1 or more"),
        ("threshold = 50", "from 0 to 1"),
        ('limit = 5\nsubjects = "C:\\models"', "vihje.toml: .*line 2.*single quotes"),
    ],
)
def test_a_bad_config_says_what_to_mend(tmp_path, toml, message):
    with pytest.raises(VihjeError, match=message):
        gather(tmp_path, toml)


def test_a_project_adds_to_the_top_level(tmp_path):
    (path := tmp_path / "vihje.toml").write_text("limit = 3\n[projects.news]\nthreshold = 0.5")
    settings = Settings.load(path, project="news")
    assert (settings.project, settings.limit, settings.threshold) == ("news", 3, 0.5)
    with pytest.raises(VihjeError, match="Did you mean 'news'"):
        Settings.load(path, project="new")


def test_a_project_has_no_archive_of_its_own(tmp_path):
    (path := tmp_path / "vihje.toml").write_text("[projects.news]\narchive = 'news.sqlite'")
    with pytest.raises(VihjeError, match="Set it at the top"):
        Settings.load(path)
