import numpy as np
from click.testing import CliRunner

from bench.quality import main


def test_reports_gaps_against_the_given_best(tmp_path):
    corners = np.array([(0, 0), (0, 30), (40, 30), (40, 0), (20, 0)])
    rows = "\n".join(f"{i + 1} {x} {y}" for i, (x, y) in enumerate(corners))
    file = tmp_path / "box.tsp"
    file.write_text(f"TYPE: TSP\nDIMENSION: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{rows}\n")
    assert "no best known length" in CliRunner().invoke(main, [str(file)]).output

    (tmp_path / "best.csv").write_text("file,best_length\nbox.tsp,112\n")
    arguments = [str(file), "--best", str(tmp_path / "best.csv"), "--options", "--iterations 3"]
    output = CliRunner().invoke(main, [*arguments, "--variant", "--scouts 0", "--seeds", "2"]).output
    assert "| --scouts 0 | all | 25.0000% | 25.0000% | 0 of 2 |" in output  # the perimeter is 140
