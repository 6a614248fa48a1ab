import httpx

from vihje import Analyzer, config, training
from vihje.server.access import Access
from vihje.server.app import make_app
from vihje.server.running import running

TEXT = {"text": "Kissa kehräsi, koska vienti kasvoi.", "language": "fi"}


def test_a_served_model_uses_the_newer_vocabulary(tmp_path, unlabelled):
    old, new, subjects, model = (tmp_path / name for name in ("a.tsv", "b.tsv", "subjects", "m"))
    old.write_text("<http://x/1>\tvienti\n<http://x/2>\thiihto\n", "utf-8")
    new.write_text("<http://x/2>\thiihto\n<http://x/3>\tkissa\n", "utf-8")
    indexed = [
        {"text": text, "subjects": [{"uri": f"http://x/{number}"}]}
        for number, text in enumerate(["Vienti kasvoi.", "Hiihto alkoi."], 1)
    ]
    training.train("subjects", indexed, subjects, vocab=old, language="fi")
    given = {"method": "similarity", "options": {"document": "subjects"}, "subjects": subjects}
    training.train("topics", unlabelled, model, topics="talous,eläimet", **given)
    settings = {"only": "topics", "topics": model, "subjects": subjects}
    expected = Analyzer(**settings, vocab=new)(TEXT).to_record()["topics"]
    assert expected != Analyzer(**settings)(TEXT).to_record()["topics"]

    app = make_app(config.projects(None, **settings, vocab=new), Access())
    with running(app, "127.0.0.1", 0) as url:
        answer = httpx.post(f"{url}/api/analyze", json=TEXT, timeout=60, trust_env=False)
    assert answer.json()["topics"] == expected
