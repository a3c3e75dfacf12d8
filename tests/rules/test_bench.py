import pytest
from click.testing import CliRunner

pytest.importorskip("wittgenstein")

from bench.rules import tables
from bench.rules.__main__ import main
from bench.rules.learners import Outcome
from bench.rules.sets import PUBLISHED, further_sets


def test_the_tables_from_stand_ins_for_the_five_files(tmp_path, loans):
    for name in PUBLISHED:
        (tmp_path / f"{name}.csv").write_text("".join(",".join(row[1:3] + row[4:]) + "\n" for row in loans))
    (tmp_path / "breast-wisconsin.csv").write_text("size,class\n" + "1,p\n1,p\n2,q\n" * 20)
    arguments = [str(tmp_path), "--runs", "1", "--parts", "accuracy,time,large", "--rows", "200"]
    lines = CliRunner().invoke(main, arguments, catch_exceptions=False).stdout.splitlines()
    assert "| breast-wisconsin | 90.7 | 93.0 |" + " 100.0 |" * 7 in lines
    assert sum(line.startswith("| ---") for line in lines) == 6


def test_gains_are_paired():
    own = {
        name: [Outcome(each, 0, 0, 0) for each in figures]
        for name, figures in [("a", (71, 93)), ("b", (70, 90))]
    }
    # Differences of 1 and 3 have a standard error of 1, and Student's t for one degree is 12.7.
    assert "| set | +2.0 ± 12.7 |" in tables.gains({"set": own}, [("a", "b")])


def test_the_monks_concepts_have_their_known_sizes():
    assert [data.labels.sum() for data in further_sets() if "monks" in data.name] == [216, 142, 228]
