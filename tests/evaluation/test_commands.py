import json

from plaudit.models import MaxEnt


def test_evaluate_prints_json_and_nothing_else(run_plaudit, reviews_file):
    done = run_plaudit("evaluate", reviews_file, "--json")
    figures = json.loads(done.stdout)
    assert (figures["name"], figures["n"]) == ("fast", 200)
    assert min(figures["accuracy"], figures["macro_f1"]) > 0.8
    assert "Columns: text from 'text'" in done.stderr


def test_the_default_comparison_gives_a_verdict_and_a_page(run_plaudit, reviews_file, tmp_path):
    done = run_plaudit("compare", reviews_file, "-o", "out.html")
    assert done.returncode == 0, done.stderr
    assert "200 reviews in 10 stratified folds" in " ".join(done.stdout.split())
    assert "cannot be told apart" in done.stdout
    assert "nbsvm" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_compare_takes_specs_and_saved_models(run_plaudit, reviews, reviews_file, tmp_path):
    MaxEnt().fit(reviews["text"], reviews["label"]).save(tmp_path / "mine")
    methods = "maxent:ngrams=1,select=5,mine,random"
    done = run_plaudit("compare", reviews_file, "--methods", methods, "--folds", 4, "--json")
    figures = json.loads(done.stdout)
    trained = {method["name"]: method["fit_seconds"] > 0 for method in figures["methods"]}
    assert trained == {"mine": False, "maxent:ngrams=1,select=5": True, "random": True}
    assert [{"a", "b", "p_value"} <= pair.keys() for pair in figures["pairs"]] == [True] * 3
    assert figures["split"]["folds"] == 4
    assert "whether mine learned from" in figures["notes"][-1]


def test_an_output_never_replaces_the_model(run_plaudit, reviews, reviews_file, tmp_path):
    MaxEnt().fit(reviews["text"], reviews["label"]).save(tmp_path / "m.json")
    done = run_plaudit("evaluate", reviews_file, "--model", "m.json", "-o", "m.json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "is an input" in done.stderr
