import importlib
import random

from vihje import Analyzer, store

WORDS = {
    "fi": ["naukuu", "haukkuu", "hirnuu", "ammuu", "määkii", "röhkii"],
    "sv": ["jamar", "skäller", "gnäggar", "råmar", "bräker", "grymtar"],
    "en": ["mews", "barks", "neighs", "moos", "bleats", "grunts"],
}


def test_the_recipe_builds_one_model_for_three_languages(examples, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(examples.parent / "recipes")
    recipe, pick = importlib.import_module("yso"), random.Random(0)
    for name, value in {"DIMENSIONS": 3, "HELD_OUT": 20, "FOLDS": 2}.items():
        monkeypatch.setattr(recipe, name, value)

    def write(name, language):
        pairs = (pick.sample(range(6), 2) for _ in range(200))
        lines = (
            f"{WORDS[language][a]} {WORDS[language][b]} {n}\t<http://x/{a}> <http://x/{b}>\n"
            for n, (a, b) in enumerate(pairs)
        )
        (tmp_path / name).write_text("".join(lines), encoding="utf-8")

    for language, pattern in recipe.TITLES.items():
        write(pattern.replace("*", "1.tsv"), language)
        labels = "".join(f"<http://x/{n}>\t{language}-{n}\n" for n in range(6))
        (tmp_path / f"yso-{language}.tsv").write_text(labels)
    write("library-train.tsv", "fi")
    write("thesis-titles-dev.tsv", "fi")
    model = recipe.with_ranker(*recipe.without_ranker(tmp_path), tmp_path)
    store.save(model, tmp_path / "model", "subjects", "multilingual-fusion")
    assert model.reranker.scores["f1_at_5 on thesis-titles-dev"] > 0.5
    for language, words in WORDS.items():
        analyzer = Analyzer(only="subjects", subjects=tmp_path / "model", language=language)
        found = analyzer(f"{words[2]} {words[4]}").subjects[:2]
        assert {subject.label for subject in found} == {f"{language}-2", f"{language}-4"}
