import gzip
import itertools
import os
import pickle

import numpy as np
import pytest

import gpu_aco
from gpu_aco.batch.input_file import MAPPED_BYTES, InputFile


def measured(lab, stack):
    """The lines by instance, once each tour has been measured again."""
    lines = sorted(lab.lines(), key=lambda line: line["instance"])
    assert [line["instance"] for line in lines] == list(range(len(stack)))
    (path,) = (lab.out / "tours").iterdir()
    for line, points, row in zip(lines, stack, np.load(path), strict=True):
        tour, padding = np.split(row, [len(points)])
        assert (padding == -1).all()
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
    lab.environment["STAND_IN_TASKS"] = "1"
    command = lab.start(*arguments, "--workers", 1)
    lab.until(lab.lines)
    command.kill()
    command.wait()
    before = lab.lines()
    assert len(before) < 120
    lab.call(*arguments)
    assert lab.lines()[: len(before)] == before
    whole = gpu_aco.solve_many(stack, seed=3, iterations=2)
    assert [line["length"] for line in measured(lab, stack)] == [result.length for result in whole]


def test_a_bad_instance_fails_alone(lab):
    stack = np.random.default_rng(0).random((9, 10, 2)).astype(np.float32)
    stack[4:6, 2, 0] = np.nan
    np.save(lab.path / "points.npy", np.asfortranarray(stack))
    np.save(lab.path / "turned.npy", stack.transpose(0, 2, 1))
    _, said = lab.call("points.npy", "--open", status=1)
    assert [line["status"] == "ok" for line in measured(lab, stack)] == [True] * 4 + [False] * 2 + [True] * 3
    assert "points.npy[4" in said
    assert "(count, n, 2), not float32 (9, 2, 10)" in lab.call("turned.npy", status=1)[1]


def test_a_stack_of_distances_needs_no_option_and_may_be_gzipped(lab):
    stack = np.random.default_rng(0).integers(1, 100, (2, 5, 5))
    np.save(path := lab.path / "distances.npy", stack)
    (lab.path / "packed.npy.gz").write_bytes(gzip.compress(path.read_bytes()))
    lab.call("distances.npy", "packed.npy.gz")
    tours = np.array(list(itertools.permutations(range(5))))
    shortest = stack[:, tours, np.roll(tours, -1, axis=1)].sum(axis=2).min(axis=1)
    lines = sorted(lab.lines(), key=lambda line: line["input"])
    assert [line["length"] for line in lines] == 2 * list(shortest)


def test_an_npz_with_several_stacks_needs_the_name_of_one(lab):
    train, test = np.random.default_rng(0).random((2, 6, 9, 2))
    np.savez_compressed(lab.path / "sets.npz", train=train, test=test[:4])
    assert "--array" in lab.call("sets.npz", status=1)[1]
    lab.call("sets.npz", "--array", "test")
    measured(lab, test[:4])


@pytest.mark.parametrize("sizes", [(7, 7, 7), (6, 9, 7)])
def test_a_text_file_has_an_instance_per_line(lab, sizes):
    stack = [np.random.default_rng(0).random((cities, 2)) for cities in sizes]
    rows = ([*points.flat, "output", *range(1, len(points) + 1), 1] for points in stack)
    lab.write("tsp_test.txt", "".join(" ".join(map(str, row)) + "\n" for row in rows))
    lab.call("tsp_test.txt")
    measured(lab, stack)


def test_receiving_a_stack_imports_no_numpy_which_a_workers_other_thread_may_be_importing(lab):
    np.save(path := lab.path / "points.npy", np.zeros((3, 5, 2)))
    (lab.path / "message").write_bytes(pickle.dumps(InputFile(path, {}).part(range(2))))
    script = "import pickle, sys; pickle.load(open('message', 'rb')); print('numpy' in sys.modules)"
    assert lab.finish(lab.python("-c", script))[0] == "False\n"


def test_a_mapped_stack_that_changes_is_refused_and_one_that_is_only_touched_is_not(tmp_path):
    stack = np.random.default_rng(0).random((MAPPED_BYTES // 160 + 1, 10, 2))
    np.save(path := tmp_path / "points.npy", stack)
    file = InputFile(path, {})
    os.utime(path, (0, 0))
    assert (file.part(range(5, 9)).arrays == stack[5:9]).all()
    np.save(path, stack[:2])
    with pytest.raises(gpu_aco.InputError, match="the file changed"):
        file.part(range(5, 9))


def test_a_long_instance_saves_its_tour_as_it_goes(lab):
    stack = np.random.default_rng(0).random((1, 2000, 2))
    np.save(lab.path / "points.npy", stack)
    command = lab.start("points.npy", "--time", 600)
    lab.until(lab.saved)
    command.terminate()
    lab.finish(command, 143)
    lab.nearly_done()
    lab.call("points.npy", "--time", 600)
    (line,) = measured(lab, stack)
    assert line["length"] <= line["resumed_from"]


def test_a_doubtful_matrix_fails_alone_and_names_the_option_that_settles_it(lab):
    stack = np.random.default_rng(0).integers(1, 100, (12, 15, 15))
    stack[7, 2, 3] = 0
    np.save(lab.path / "distances.npy", stack)
    assert "--zeros free" in lab.call("distances.npy", "--workers", 1, status=1)[1]
    assert [line["instance"] for line in lab.lines() if line["status"] != "ok"] == [7]
    lab.call("distances.npy", "--workers", 1, "--zeros", "free", "--seed", 1)
    found = {line["instance"]: line["length"] for line in lab.lines() if "zeros" in line["options"]}
    assert [found[row] for row in range(12)] == [
        each.length for each in gpu_aco.solve_many(stack, zeros="free", seed=1)
    ]
