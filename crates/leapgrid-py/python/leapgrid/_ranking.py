"""Which habitat matters most."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from . import _native

Table = dict[str, NDArray[Any]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Ranking:
    """How well the cores are connected at one dispersal distance, and what each is worth."""

    dispersal: float
    """In cells, or in cost."""
    dispersal_m: float | None
    pc: float
    """The probability of connectivity, over `within` or else the area that is not nodata."""
    iic: float
    """The integral index of connectivity, over that area."""
    eca: float
    """The equivalent connected area, in cells."""
    eca_m2: float | None
    cores: Table = field(repr=False)
    """`core, cells, dpc, dpc_intra, dpc_flux, dpc_connector, diic`: the percent lost with each."""
    gains: Table = field(repr=False)
    """`candidate, cells, dpc`: the percent gained with each candidate of `restore`."""
    _inner: _native.Ranking = field(repr=False)

    @cached_property
    def links(self) -> Table:
        """The columns of `gaps`, and the `dpc` lost with each link. It is computed on first use."""
        return self._inner.links()

    @cached_property
    def changes(self) -> Table:
        """`scenario, core, fate, cells, cells_after, dpc, dpc_after`, computed on first use."""
        return self._inner.changes() if self.scenarios else {}

    @property
    def scenarios(self) -> list[dict[str, Any]]:
        """For each `scenario`, the keys of the command's JSON, such as `eca` and `eca_change`."""
        return list(self._answered("scenarios") or [])

    @property
    def picked(self) -> list[dict[str, Any]]:
        """Each pick's `candidate`, the `dpc` gained so far, and with prices what is `spent`."""
        return list(self._answered("picked") or [])

    @property
    def eca_percent(self) -> float | None:
        """With `within`: the ECA as a percent of that area, which for reserves is ProtConn."""
        percent: float | None = self._answered("eca_percent")
        return percent

    def _answered(self, key: str) -> Any:
        # A pickle may hold no answer.
        return vars(self).get("_answer", {}).get(key)

    def __getstate__(self) -> dict[str, Any]:
        state = {"links": self.links, "changes": self.changes} | vars(self)
        return {name: value for name, value in state.items() if name != "_inner"}


def ranking_of(inner: _native.Ranking, answer: dict[str, Any]) -> Ranking:
    """`answer` is its line of the command's JSON."""
    (cells, metres), pc, iic, eca, eca_m2 = inner.indices()
    ranking = Ranking(
        dispersal=cells,
        dispersal_m=metres,
        pc=pc,
        iic=iic,
        eca=eca,
        eca_m2=eca_m2,
        cores=inner.cores(),
        gains=inner.gains(),
        _inner=inner,
    )
    vars(ranking)["_answer"] = answer
    return ranking
