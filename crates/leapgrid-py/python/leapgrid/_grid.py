"""What a terrain is, with or without costs: its cells, its coordinates and its rules."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _pickling
from ._answers import Corridor, NoRoute, as_cell, as_path
from ._arrays import (
    as_area,
    as_body_size,
    as_cells,
    as_length,
    as_length_if_any,
    as_number,
    as_place,
    paired,
    unpack,
)
from ._labels import Axes, Frame, as_data_array, labelled
from ._native import GUARD_RADIUS, METRIC, PROBABILITY, RANGE, RANGE_WITH_COSTS, SLACK
from ._options import Checked, terms_of, warn
from ._picture import Picture
from ._placement import Transform, from_gdal_order
from ._ranking import Ranking, Table, ranking_of

if TYPE_CHECKING:
    from typing_extensions import Self

Metric = Literal["euclidean", "manhattan", "chebyshev", "edge"]
Place = ArrayLike | Set[tuple[int, int]] | str
Length = float | str


@dataclass
class _SideEffects:
    """What `save` or `picture` wants of the question that it calls."""

    files: list[str | PathLike[str]] | None = None
    draws: bool = False
    picture: _native.Picture | None = None


class Grid:
    """The base of `Terrain` and `CostSurface`."""

    __slots__ = ("_effects", "_inner", "_shape")
    _effects: _SideEffects | None
    _inner: _native.Terrain
    _shape: Frame
    _SAVED: ClassVar[tuple[str, ...]] = (
        "route",
        "routes",
        "field",
        "allocation",
        "corridor",
        "cores",
        "gaps",
        "rank",
    )
    """The methods whose answers can be saved."""
    _QUESTIONS: ClassVar[tuple[str, ...]] = (*_SAVED, "visible")
    """The methods that have a picture."""

    def _hold(self, native: _native.Terrain, axes: Axes | None = None) -> None:
        self._inner = native
        self._effects = None
        self._shape = Frame(native.shape())
        self._shape.axes = axes
        self._shape.transform = native.transform()

    @classmethod
    def _of(cls, native: _native.Terrain, axes: Axes | None = None) -> Self:
        terrain = cls.__new__(cls)
        terrain._hold(native, axes)
        return terrain

    def _with_effects(self, effects: _SideEffects) -> Self:
        twin = self._of(self._inner, self._shape.axes)
        twin._effects = effects
        return twin

    def _ask(
        self,
        question: str,
        options: Mapping[str, Any],
        purpose: str = "arrays",
        /,
        **arguments: Any,
    ) -> _native.Reply:
        """Asks the library, with a method's own `arguments` and any other `options`."""
        range = arguments.get("range")
        sets_range = any(options.get(key) is not None for key in ("gap_width", "jump_height"))
        if sets_range and (range is RANGE or range is RANGE_WITH_COSTS):
            del arguments["range"]
        if effects := self._effects:
            arguments |= {"output": effects.files} if effects.files else {}
            purpose = "picture" if effects.draws else purpose
        reply = self._inner.ask(
            question, terms_of(question, self._shape, arguments, options), purpose
        )
        warn(reply.warnings())
        if effects:
            effects.picture = reply.picture()
        return reply

    @staticmethod
    def _keys(reply: _native.Reply) -> dict[str, Any]:
        """The answer as the command's JSON has it."""
        keys: dict[str, Any] = json.loads(reply.json())
        return keys

    def _counts(self, reply: _native.Reply) -> NDArray[np.int32]:
        out = np.empty(self._shape, np.int32)
        reply.fill_counts(out.reshape(-1))
        return labelled(out, self._shape)

    def _measures(self, reply: _native.Reply) -> NDArray[np.float64]:
        out = np.empty(self._shape, np.float64)
        reply.fill_measures(out.reshape(-1))
        return labelled(out, self._shape)

    def _with_rules(self, options: Mapping[str, Any], /, **arguments: Any) -> Self:
        reply = self._ask("terrain", options, **arguments)
        return self._of(_native.Terrain.of(reply), self._shape.axes)

    def _plain_places(
        self, start: Place, goal: Place, avoid: Place | None
    ) -> tuple[_native._Ends, _native._Place | None] | None:
        """A route's places for the direct call, or None if only the job layer can take them."""
        # A place in a string may give a warning, which only the job layer passes on.
        if self._effects or str in (type(start), type(goal), type(avoid)):
            return None
        shape = self._shape
        try:
            ends = as_place(start, "start", shape), as_place(goal, "goal", shape)
            return ends, None if avoid is None else as_place(avoid, "avoid", shape)
        except TypeError:
            return None

    def _paired(self, starts: ArrayLike | str, goals: ArrayLike | str) -> Checked:
        def in_order(place: ArrayLike | str, name: str) -> NDArray[np.int64]:
            if isinstance(place, Set):
                raise TypeError(f"{name} must be in order, so pass a list and not a set")
            return self._inner.cells(as_place(place, name, self._shape), name)

        return Checked(paired(in_order(starts, "starts"), in_order(goals, "goals")))

    def __getstate__(self) -> dict[str, Any]:
        return _pickling.state_of(self._inner) | {"axes": self._shape.axes}

    def __setstate__(self, state: list[Any] | dict[str, Any]) -> None:
        self._hold(_pickling.restore(state), state.get("axes") if isinstance(state, dict) else None)

    def __repr__(self) -> str:
        return f"<leapgrid.{type(self).__name__} of shape {self.shape}>"

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return self._shape[0], self._shape[1]

    @property
    def ground(self) -> NDArray[np.bool_]:
        """The cells that can be stood on, as a new array."""
        return labelled(unpack(self._inner.words(of_walls=False), self.shape), self._shape)

    @property
    def walls(self) -> NDArray[np.bool_]:
        """The cells that no move may touch, as a new array."""
        return labelled(unpack(self._inner.words(of_walls=True), self.shape), self._shape)

    @property
    def cell_size(self) -> float | None:
        """The width of a cell in metres, if it is known."""
        return self._inner.cell_size()

    @property
    def transform(self) -> Transform | None:
        """Where the cells lie, as the six numbers of an `affine.Affine`, if that is known."""
        return from_gdal_order(self._inner.transform())

    @property
    def crs(self) -> str | None:
        """The coordinate system, if it is known, in a form that rasterio and pyproj take."""
        return self._inner.crs()

    def to_xarray(self, values: ArrayLike) -> Any:
        """An array of the map's shape, as a DataArray with the terrain's coordinates."""
        array = np.asanyarray(values)
        if array.shape != self.shape:
            raise ValueError(f"values has shape {array.shape}, but the map's is {self.shape}")
        return as_data_array(array, self._shape, self.crs)

    def range_for_gap(self, width: Length) -> float:
        """The range that crosses this much open ground: one cell more, and at least 1.5."""
        return self._inner.range_for_gap(as_length(width, "width"))

    def guarded(
        self,
        guards: Place,
        radius: Length = GUARD_RADIUS,
        *,
        metric: Metric = METRIC,
        sight: bool = False,
        jump_over: bool = False,
        facing: float | None = None,
        fov: float | None = None,
        **options: Any,
    ) -> Self:
        """A new terrain in which every cell within `radius` of a guard is wall.

        With `sight`, a zone holds only what its guard sees past this terrain's walls. With
        `jump_over`, the zone's ground becomes gap instead. With `facing`, in degrees clockwise
        from up, and `fov`, a zone is a cone of that many degrees.
        """
        zones = [[as_place(guards, "guards", self._shape), as_length(radius, "radius")]]
        return self._with_rules(
            options,
            guards=Checked(zones),
            guard_metric=metric,
            sight=sight,
            jump_over=jump_over,
            facing=facing,
            fov=fov,
        )

    def with_body_radius(self, radius: Length) -> Self:
        """A new terrain for a mover of this size: every cell within `radius` of a wall is wall."""
        return self._with_rules({}, body_radius=as_length(radius, "radius"))

    def with_body_size(self, size: int | tuple[int, int]) -> Self:
        """A new terrain for a mover of `size` by `size` cells, or of `(rows, cols)`.

        It is named by its top left cell. It stands where all of them are ground, and is walled
        where any is wall.
        """
        return self._with_rules({}, body_size=Checked(as_body_size(size, "size")))

    def with_cells(self, cells: Place, kind: Literal["ground", "gap", "wall"]) -> Self:
        """A new terrain in which `cells` are of this kind. It copies only one or two bits a cell.

        Guards and a body come afterwards, since they depend on the cells.
        """
        changed = self._inner.with_cells(as_place(cells, "cells", self._shape), kind)
        return self._of(changed, self._shape.axes)

    def prepare(self, range: Length | None = None, *, metric: Metric = METRIC) -> bool:
        """Index the map, so that later routes at this `range` are much faster.

        It returns whether there is an index: there is one for range 1 or 1.5 where all costs are
        equal and above 0, unless the map is mostly noise. Routes are as short either way, but one
        may be another of the same length. The default range is that of `route`.

        This terrain keeps the index. One that is made from it, or from a pickle, needs its own.
        """
        return self._inner.prepare(as_length_if_any(range), metric)

    def next_step(
        self,
        field: ArrayLike,
        cell: tuple[int, int],
        range: Length | None = None,
        *,
        metric: Metric = METRIC,
    ) -> tuple[int, int] | None:
        """The next cell of a best route from `cell` to the start of a `field` of this terrain.

        `range` and `metric` must be those of the field. It is None at a start, and where the field
        does not reach.
        """
        values = np.asarray(field)
        if values.shape != self.shape:
            raise ValueError(f"field has shape {values.shape}, but the map's is {self.shape}")
        values = np.require(values, np.int32 if values.dtype.kind == "i" else np.float64, "A")
        at = as_place(cell, "cell", self._shape)
        return self._inner.next_step(values, at, as_length_if_any(range), metric)

    def with_min_patch(self, cells: int | str) -> Self:
        """A new terrain in which every patch under this many cells, or such as `"5ha"`, is gap."""
        return self._with_rules({}, min_patch=as_area(cells, "cells"))

    def visible(
        self,
        eye: Place,
        radius: Length | None = None,
        *,
        metric: Metric = METRIC,
        facing: float | None = None,
        fov: float | None = None,
    ) -> NDArray[np.bool_]:
        """The cells within `radius` that any cell of `eye` sees, with the walls that are lit.

        A cell is seen if the line to it touches no wall, as for a move. A wall is lit if a cell
        that is seen lies one step from it towards the eye. With `facing`, in degrees clockwise
        from up, and `fov`, only a cone of that many degrees is seen.
        """
        cone = None
        if facing is not None and fov is not None:
            cone = as_number(facing, "facing"), as_number(fov, "fov")
        elif facing is not None or fov is not None:
            raise ValueError("a cone needs both facing and fov")
        eyes, effects = as_place(eye, "eye", self._shape), self._effects
        words, picture = self._inner.visible(
            eyes, as_length_if_any(radius, "radius"), metric, cone, effects is not None
        )
        if effects:
            effects.picture = picture
        return labelled(unpack(words, self.shape), self._shape)

    def length(self, path: ArrayLike) -> float:
        """The length of a route in cells, from centre to centre."""
        return self._inner.length(as_cells(path, "path", 2))[0]

    def length_m(self, path: ArrayLike) -> float | None:
        """The length of a route in metres, if the cell size is known."""
        return self._inner.length(as_cells(path, "path", 2))[1]

    def no_route(
        self,
        start: Place,
        goal: Place,
        range: Length | None = None,
        *,
        metric: Metric = METRIC,
        avoid: Place | None = None,
        **options: Any,
    ) -> NoRoute | None:
        """Why there is no route and how close one gets, or None if there is a route.

        The default range is that of `route`. If only `avoid` prevents one, the reason is `guarded`.
        """
        reply = self._ask(
            "route",
            options,
            "print",
            start=start,
            goal=goal,
            range=range,
            metric=metric,
            avoid=avoid,
        )
        keys = self._keys(reply)
        if keys["reachable"]:
            return None
        return NoRoute(
            reason=keys["reason"],
            nearest=as_cell(keys["nearest"]),
            nearest_path=as_path(keys["nearest_path"]),
        )

    def corridor(
        self,
        start: Place | None = None,
        goal: Place | None = None,
        range: Length | None = None,
        *,
        metric: Metric = METRIC,
        slack: Length = SLACK,
        cores: Place | None = None,
        core_id: str | None = None,
        core_edge: Length | None = None,
        min_core: int | str | None = None,
        **options: Any,
    ) -> Corridor:
        """The cells whose best route is at most `slack` worse than the best, in moves or in cost.

        With `cores` in place of the two ends, it is the least detour between any two adjacent
        cores. The default range is that of `route`.
        """
        has_cores = any(term is not None for term in (cores, core_id, core_edge, min_core))
        if (start is None) != (goal is None) or (start is None) != has_cores:
            raise TypeError("corridor takes either a start and a goal, or cores")
        reply = self._ask(
            "corridor",
            options,
            start=start,
            goal=goal,
            range=range,
            metric=metric,
            slack=slack,
            cores=cores,
            core_id=core_id,
            core_edge=core_edge,
            min_core=min_core,
        )
        keys = self._keys(reply)
        return Corridor(
            best=keys["best"],
            best_m=keys.get("best_m"),
            cells=keys["cells"],
            detours=self._measures(reply),
            reason=keys.get("reason"),
            links=keys.get("links"),
        )

    def cores(
        self,
        cores: Place | None = None,
        *,
        core_id: str | None = None,
        core_edge: Length | None = None,
        min_core: int | str | None = None,
        **options: Any,
    ) -> NDArray[np.int64]:
        """Each cell's core by its number, or 0. Other methods take these same arguments.

        `cores` is the habitat: a place, or an integer array of the map's shape in which each number
        above 0 is a core, unless it is a mask of 0 and 1. `core_id` is the field that numbers the
        features of a `"file:..."`. One with the number 0 cannot be told from no core in this array.

        `core_edge` is a length to trim from the habitat, and `min_core` the least area that is
        kept, in cells or such as `"5ha"`. "Cores" in docs/model.md defines the steps.
        """
        reply = self._ask(
            "cores", options, cores=cores, core_id=core_id, core_edge=core_edge, min_core=min_core
        )
        found: NDArray[np.int64] = np.insert(reply.core_numbers(), 0, 0)[
            np.asarray(self._counts(reply))
        ]
        return labelled(found, self._shape)

    def gaps(
        self,
        range: Length | None = None,
        *,
        nearest: bool = False,
        metric: Metric = METRIC,
        max_cost: Length | None = None,
        cores: Place | None = None,
        core_id: str | None = None,
        core_edge: Length | None = None,
        min_core: int | str | None = None,
        **options: Any,
    ) -> Table:
        """A table of `patch_a, patch_b, distance, row_a, col_a, row_b, col_b`.

        It has the shortest move between each two patches that one move within `range` joins.
        With `nearest`, it has each patch's shortest move to any other, and needs `range` only if
        there are walls. Patches are the regions at range 1.5, or else the `cores`. The metric is
        `"euclidean"` or `"edge"`.

        With costs, a link is the least-cost route between two cores, as far as `max_cost`, and
        `distance` is its cost.
        """
        return self._ask(
            "gaps",
            options,
            range=range,
            nearest=nearest,
            metric=metric,
            max_cost=max_cost,
            cores=cores,
            core_id=core_id,
            core_edge=core_edge,
            min_core=min_core,
        ).table()

    @overload
    def rank(
        self,
        dispersal: Length,
        cores: Place | None = None,
        *,
        core_id: str | None = None,
        core_edge: Length | None = None,
        min_core: int | str | None = None,
        probability: float = PROBABILITY,
        range: Length | None = None,
        metric: Metric | None = None,
        max_cost: Length | None = None,
        restore: Place | None = None,
        **options: Any,
    ) -> Ranking: ...
    @overload
    def rank(
        self,
        dispersal: list[Length] | tuple[Length, ...] | NDArray[Any],
        cores: Place | None = None,
        *,
        core_id: str | None = None,
        core_edge: Length | None = None,
        min_core: int | str | None = None,
        probability: float = PROBABILITY,
        range: Length | None = None,
        metric: Metric | None = None,
        max_cost: Length | None = None,
        restore: Place | None = None,
        **options: Any,
    ) -> list[Ranking]: ...
    def rank(
        self,
        dispersal: Length | Iterable[Length],
        cores: Place | None = None,
        *,
        core_id: str | None = None,
        core_edge: Length | None = None,
        min_core: int | str | None = None,
        probability: float = PROBABILITY,
        range: Length | None = None,
        metric: Metric | None = None,
        max_cost: Length | None = None,
        restore: Place | None = None,
        **options: Any,
    ) -> Ranking | list[Ranking]:
        """How well the `cores` are connected, and what each core and link is worth.

        Links are those of `gaps`: from edge to edge, or with costs the least-cost routes. One of
        distance `d` is crossed with `probability ** (d / dispersal)`. They reach to `range`, or
        with costs to `max_cost`, and by default to where that is 0.001. A list of dispersal
        distances gives a list of results.

        `restore` is given as `cores` is. Each part of it is a candidate to become a core.

        The command's other options are keywords too: `scenario`, `restore_as`, `pick`, `budget`,
        `price`, `weight`, `within`, `split_cores` and `no_removals`.
        """
        many = (
            list(dispersal)
            if isinstance(dispersal, Iterable) and not isinstance(dispersal, str)
            else None
        )
        found = self._ask(
            "rank",
            options,
            dispersal=[dispersal] if many is None else many,
            probability=probability,
            range=range,
            metric=metric,
            max_cost=max_cost,
            restore=restore,
            cores=cores,
            core_id=core_id,
            core_edge=core_edge,
            min_core=min_core,
        )
        answers = map(json.loads, found.json().splitlines())
        rankings = [ranking_of(*each) for each in zip(found.rankings(), answers, strict=True)]
        return rankings[0] if many is None and len(rankings) == 1 else rankings

    def save(
        self,
        paths: str | PathLike[str] | Sequence[str | PathLike[str]],
        question: str,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        """Write an answer as the command's `-o` does, to one file or several, and return it.

        `question` names a method, and the other arguments are that method's:
        `save("forest.gpkg", "regions", range=3)`. A path ends in `.tif` or `.asc` for a raster,
        or `.gpkg` or `.geojson` for lines and polygons.
        """
        files = [paths] if isinstance(paths, str | PathLike) else list(paths)
        if question not in self._SAVED:
            questions = ", ".join(self._SAVED)
            raise ValueError(f"after the path, save takes the question to write: {questions}")
        return getattr(self._with_effects(_SideEffects(files=files)), question)(*args, **kwargs)

    def picture(
        self,
        path: str | PathLike[str] | None = None,
        question: str | None = None,
        *args: Any,
        title: str | None = None,
        **kwargs: Any,
    ) -> Picture:
        """Draw the terrain or an answer as the command does, and save it if `path` is given.

        `question` names a method, and the other arguments are that method's:
        `picture("out.png", "route", (0, 0), (5, 9), range=3)`. The path ends in `.png` or `.svg`.
        `title` goes above the picture's own.
        """
        effects = _SideEffects(draws=True)
        drawing = self._with_effects(effects)
        if question is not None and question in self._QUESTIONS:
            getattr(drawing, question)(*args, **kwargs)
        elif question is None and not args and not kwargs:
            drawing._ask("info", {})
        native = effects.picture
        if native is None:
            questions = ", ".join(self._QUESTIONS)
            raise ValueError(f"after the path, picture takes the question to draw: {questions}")
        if title is not None:
            native = native.titled(title)
        if path is not None:
            native.save(path)
        return Picture(native)
