import numpy as np
import pytest

import gpu_aco


def measured(lab, stack):
    """The lines by instance, once each tour has been measured again."""
    lines = sorted(lab.lines(), key=lambda line: line["instance"])
    assert [line["instance"] for line in lines] == list(range(len(stack)))
    (path,) = (lab.out / "tours").iterdir()
    for line, points, tour in zip(lines, stack, np.load(path), strict=True):
        if line["status"] == "ok":
            assert sorted(tour) == list(range(len(points)))
            edges = np.linalg.norm(points[tour] - points[np.roll(tour, 1)], axis=1)
            assert edges[int(line["open"]) :].sum() == pytest.approx(line["length"])
        else:
            assert (tour == -1).all()
    return lines


def test_a_killed_stack_goes_on_to_the_tours_of_one_call(lab):
    stack = np.random.default_rng(0).random((120, 30, 2))
    np.save(lab.path / "points.npy", stack)
    arguments = "points.npy", "--seed", 3, "--iterations", 2
    command = lab.start(*arguments, "--workers", 1)
    lab.until(lab.lines)
    command.kill()
    command.wait()
    before = lab.lines()
    assert len(before) < 120
    lab.run(*arguments)
    assert lab.lines()[: len(before)] == before
    whole = gpu_aco.solve_many(stack, seed=3, iterations=2)
    assert [line["length"] for line in measured(lab, stack)] == [result.length for result in whole]


def test_a_bad_instance_fails_alone(lab):
    stack = np.random.default_rng(0).random((9, 10, 2)).astype(np.float32)
    stack[4, 2, 0] = np.nan
    np.save(lab.path / "points.npy", np.asfortranarray(stack))
    np.save(lab.path / "turned.npy", stack.transpose(0, 2, 1))
    _, said = lab.run("points.npy", "--open", "--workers", 1, status=1)
    assert [line["status"] == "ok" for line in measured(lab, stack)] == [number != 4 for number in range(9)]
    assert "points.npy[4]" in said
    assert "(count, n, 2), not float32 (9, 2, 10)" in lab.run("turned.npy", status=1)[1]


def test_a_long_instance_saves_its_tour_as_it_goes(lab):
    stack = np.random.default_rng(0).random((1, 2000, 2))
    np.save(lab.path / "points.npy", stack)
    command = lab.start("points.npy", "--time", 600)
    lab.until(lab.saved)
    command.terminate()
    lab.finish(command, 143)
    lab.nearly_done()
    lab.run("points.npy", "--time", 600)
    (line,) = measured(lab, stack)
    assert line["length"] <= line["resumed_from"]
