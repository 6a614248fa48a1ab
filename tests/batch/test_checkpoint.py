import gzip
import json
import subprocess
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from vihje import Analyzer, VihjeError, read

pytestmark = pytest.mark.usefixtures("small_batches")


def stop(analyzer, items, output, after=20):
    def interrupted(documents):
        for number, document in enumerate(documents, 1):
            if number == after:
                raise KeyboardInterrupt
            yield document

    with patch.object(analyzer, "_callback", interrupted), pytest.raises(KeyboardInterrupt):
        analyzer.run(items, output)


def contents(path):
    if path.suffix == ".xlsx":
        with CalamineWorkbook.from_path(path) as book:
            return book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


@pytest.mark.parametrize("kind", ["jsonl", "jsonl.gz", "csv", "xlsx", "parquet", "txt"])
def test_a_resumed_job_gives_what_an_unbroken_one_gives(analyzer, records, tmp_path, kind):
    whole, output = tmp_path / f"whole.{kind}", tmp_path / f"out.{kind}"
    analyzer.run(records(50), whole)
    output.write_text("earlier")
    stop(analyzer, records(50), output)
    assert output.read_text() == "earlier"
    summary = analyzer.run(records(50), output)
    assert (summary.documents, summary.resumed) == (50, 20)
    assert contents(output) == contents(whole)
    assert sorted(tmp_path.iterdir()) == [output, whole]


def test_marc_records_are_resumed_with_all_that_they_had(examples, tmp_path):
    analyzer = Analyzer(only="subjects", subjects=examples / "vocabulary.ttl", language="fi")
    field = '<datafield tag="245"><subfield code="a">Kirjasto {}</subfield></datafield>'
    records = (f"<record><leader>{0:024}</leader>{field.format(n)}</record>" for n in range(30))
    source, whole, output = (tmp_path / f"{name}.xml" for name in ("in", "whole", "out"))
    source.write_text(f"<collection>{''.join(records)}</collection>")
    analyzer.run(read(source), whole, marc_threshold=0)
    stop(analyzer, read(source), output)
    assert analyzer.run(read(source), output, marc_threshold=0).resumed == 20
    assert output.read_bytes() == whole.read_bytes()
    assert output.read_bytes().count(b"kirjastot") == 30


def test_a_killed_command_resumes_and_keeps_a_second_one_out(python, corpus, tmp_path, wait_for):
    source, output = corpus(3000), tmp_path / "out.jsonl"
    command = "-m", "vihje", "analyze", "--only", "keywords", "--jobs", 1, "-o", output
    first = python(*command, stdin=subprocess.PIPE)
    first.stdin.write(source.read_bytes())  # and it waits for more
    first.stdin.flush()
    wait_for(lambda: any(path.stat().st_size for path in tmp_path.glob(".out*/*.index")))
    with pytest.raises(VihjeError, match="another job is writing this"):
        Analyzer(only="keywords").run(["Kissa"], output)
    first.kill()
    first.wait()
    again = python(*command, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    assert b"Resuming after" in again.communicate(source.read_bytes())[1]
    assert [document.id for document in read(output)] == [f"d{n}" for n in range(3000)]


@pytest.mark.parametrize(("count", "changed", "resumed"), [(50, 9, 8), (50, 0, 0), (6, None, 4)])
def test_results_serve_only_as_far_as_the_input_is_the_same(
    analyzer, records, tmp_path, count, changed, resumed
):
    output, items = tmp_path / "out.jsonl", records(count)
    stop(analyzer, records(50), output)
    if changed is not None:
        items[changed]["text"] = "Traktori kyntää."
    assert analyzer.run(items, output).resumed == resumed
    assert list(read(output)) == analyzer.batch(items)


def test_a_changed_file_is_read_again_and_a_broken_one_still_counts(analyzer, tmp_path):
    folder, output = tmp_path / "texts", tmp_path / "out.jsonl"
    folder.mkdir()
    (folder / "0.pdf").write_text("broken")
    for number in range(10, 40):
        (folder / f"{number}.txt").write_text("Kissa nukkuu.")
    stop(analyzer, read(folder), output)
    (folder / "19.txt").write_text("Koira nukkuu.")
    summary = analyzer.run(read(folder), output)
    assert (summary.resumed, summary.failures) == (8, 1)
    assert list(read(output)) == analyzer.batch(read(folder))


def test_other_settings_or_input_start_afresh_and_leave_the_earlier_work(
    analyzer, records, tmp_path
):
    output = tmp_path / "out.jsonl"
    stop(analyzer, records(50), output)
    stop(Analyzer(only="keywords", limit=1), records(50), output, after=4)
    stop(analyzer, ["Kissa"] * 9, output, after=4)
    assert Analyzer(only="keywords", jobs=1).run(records(50), output).resumed == 20
    stop(analyzer, records(50), output)
    assert Analyzer(only="keywords", limit=1).run(records(50), output).resumed == 0


def test_a_changed_model_starts_afresh(records, tmp_path):
    output, names = tmp_path / "out.jsonl", tmp_path / "names.csv"
    names.write_text("name,type\nKissa,PER\n")
    earlier = Analyzer(only="names", names="rules", name_list=names)
    names.write_text("name,type\nKissa,ORG\n")
    stop(earlier, records(50), output)
    later = Analyzer(only="names", names="rules", name_list=names)
    assert later.run(records(50), output).resumed == 0
    assert json.loads(output.read_bytes().splitlines()[0])["names"][0]["type"] == "ORG"


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(kind=st.sampled_from(["jsonl", "index"]), share=st.floats(0, 1), zeros=st.integers(0, 99))
def test_a_write_that_was_cut_short_is_made_good(analyzer, records, tmp_path, kind, share, zeros):
    output = tmp_path / "out.jsonl"
    stop(analyzer, records(30), output)
    (path,) = tmp_path.glob(f".out*/*.{kind}")
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)] + bytes(zeros))
    stop(analyzer, records(30), output, after=24)
    assert analyzer.run(records(30), output).resumed == 24
    assert list(read(output)) == analyzer.batch(records(30))


def test_a_job_that_cannot_start_leaves_nothing(analyzer, tmp_path):
    (source := tmp_path / "in.csv").write_text("a,b\n1,2\n")
    with pytest.raises(VihjeError, match="no column is called 'text'"):
        analyzer.run(read(source), tmp_path / "out.parquet")
    with pytest.raises(VihjeError, match=r"out\.csv: it cannot be written"):
        analyzer.run(["Kissa"], tmp_path / "nowhere" / "out.csv")
    with pytest.raises(VihjeError, match="among the inputs"):
        analyzer.run(read(source), source)
    assert list(tmp_path.iterdir()) == [source]
