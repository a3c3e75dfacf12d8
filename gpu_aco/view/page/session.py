"""What a user can do on the page. There is one session a server, and every tab shows it."""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from gpu_aco import formats
from gpu_aco.problem import Problem
from gpu_aco.problem.checks import MAX_VALUE
from gpu_aco.problem.metrics import Floats, Ints
from gpu_aco.settings import Option
from gpu_aco.solver import Solver
from gpu_aco.view.page import form
from gpu_aco.view.page.cities import LAYOUTS, MOST_CITIES, Cities
from gpu_aco.view.page.playback import Playback
from gpu_aco.view.page.screen import Screen

UNDOS = 50  # 320 MB at the most cities that the page takes
COMMANDS = "start", "pause", "step", "reset", "configure", "add", "move", "remove", "scatter", "clear", "undo"

_COUNT = Option("the number of cities", int, "", 1, MOST_CITIES)
_PLACE = Option("a coordinate", float, "", -MAX_VALUE, MAX_VALUE)
_LAYOUT = Option("layout", str, "", choices=tuple(LAYOUTS))


class Session:
    def __init__(
        self, post: Callable[[dict[str, Any]], None], cities: Cities, options: dict[str, Any]
    ) -> None:
        machine = {name: value for name, value in options.items() if name in ("threads", "device")}
        self.screen, self.cities = Screen(post), cities
        self.playback = Playback(self.screen, {}, machine)
        self._undos: deque[tuple[Cities, Ints | None]] = deque(maxlen=UNDOS)
        self._show_cities(cities)
        self.configure({name: value for name, value in options.items() if name not in machine})
        self.reset()

    def start(self) -> None:
        self.playback.go()

    def step(self) -> None:
        self.playback.go(stepping=True)

    def pause(self) -> None:
        if self.playback.state == "running":
            self.playback.enter("paused")

    def reset(self) -> None:
        self.playback.load(self.cities.problem)
        self.playback.enter("ready")

    def configure(self, values: dict[str, Any]) -> None:
        """Other settings need another colony, which starts from the best tour. Limits and pace do not."""
        playback, checked = self.playback, form.checked(values, self.playback.machine)
        old, playback.values = playback.values, checked
        if form.for_solver(old) != form.for_solver(checked):
            playback.load(self.cities.problem, playback.tour)
        playback.renew_limits()
        self.screen.parts["settings"] = {
            name: str(value).removesuffix(".0") for name, value in checked.items()
        }
        playback.enter(playback.state)

    def add(self, x: float, y: float) -> None:
        point = self._point(x, y)
        if self.cities.problem is None:
            first = Problem.from_points(point, name="cities")
            return self._replace(Cities(first, serial=self.cities.serial))
        _COUNT.checked(self.cities.problem.cities + 1)
        self._edit(lambda solver: solver.add(point))

    def move(self, city: int, x: float, y: float) -> None:
        self._edit(lambda solver: solver.move(solver.problem.index_of([city]), self._point(x, y)))

    def remove(self, city: int) -> None:
        if self.cities.problem and self.cities.problem.ids.tolist() == [city]:
            return self.clear()
        self._edit(lambda solver: solver.remove(solver.problem.index_of([city])))

    def scatter(self, count: str, layout: str) -> None:
        self._replace(Cities.scattered(form.typed(_COUNT, count), _LAYOUT.checked(layout)))

    def open(self, data: bytes, name: str) -> None:
        self._replace(Cities.read(formats.parse(data, name)))

    def clear(self) -> None:
        self._replace(Cities())

    def undo(self) -> None:
        if self._undos:
            cities, tour = self._undos.pop()
            if cities.serial != self.cities.serial:
                self.playback.load(None)
            self.playback.load(cities.problem, tour)
            self._show_cities(cities)
            self._carry_on(tour)

    def _point(self, x: float, y: float) -> Floats:
        return self.cities.projection.lift(_PLACE.checked(x), _PLACE.checked(y))

    def _replace(self, cities: Cities) -> None:
        self._undos.append((self.cities, self.playback.tour))
        self._show_cities(cities)
        self.reset()

    def _edit(self, change: Callable[[Solver], object]) -> None:
        solver, old, tour = self.playback.solver, self.cities, self.playback.tour
        if not (solver and old.problem):
            return
        change(solver)
        self.playback.tour = None  # it is a tour of the old cities
        self._undos.append((old, tour))
        self._show_cities(old.edited(solver.problem))
        if tour is not None:  # until they are mended, the page shows what is left of the tour and the trails
            stays = np.isin(old.problem.ids, solver.problem.ids)
            indices = np.where(stays, stays.cumsum() - 1, -1)
            self.screen.renumber_trails(indices)
            tour = indices[tour[stays[tour]]]
        self._carry_on(tour)

    def _carry_on(self, tour: Ints | None) -> None:
        if tour is None or not self.playback.solver:
            return self.playback.enter(self.playback.state)
        self.screen.show_tour(tour)
        self.playback.mend()

    def _show_cities(self, cities: Cities) -> None:
        self.cities = cities
        self.screen.parts |= cities.parts(can_undo=bool(self._undos))
