"""A line chart, on matplotlib's own axes."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from matplotlib import rc_context
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from mrteach.errors import MrteachError
from mrteach.views import palette
from mrteach.views.picture import Picture
from mrteach.views.scene import LARGE, NORMAL, SMALL
from mrteach.views.text import plain

MOST_POINTS, MOST_LINES = 2000, 16
MARKED = 40  # Points on a line that are few enough to get a mark each.
SIZE = (800, 440)
LETTERS_ACROSS, LONGEST_NAME = 66, 20


class LineChart(Picture):
    def __init__(
        self,
        xs: Sequence[float | str],
        series: Mapping[str, Sequence[float]],
        title: str,
        x: str,
        y: str,
        log: str,
        dark: bool = False,
    ) -> None:
        if len(xs) > MOST_POINTS or len(series) > MOST_LINES:
            raise MrteachError(
                f"A line chart takes at most {MOST_POINTS:,} rows and {MOST_LINES} columns."
            )
        numbers = [place for place in xs if not isinstance(place, str)]
        values = [value for column in series.values() for value in column]
        if any(value <= 0 for value in numbers * ("x" in log) + values * ("y" in log)):
            raise MrteachError("A logarithmic axis needs figures above 0.")
        again = partial(LineChart, xs, series, title, x, y, log)
        super().__init__(title or "A line chart", SIZE, again, dark)

        with rc_context(self._style()):
            self.set_layout_engine("constrained")
            axes = self.add_subplot(xlabel=x, ylabel=y)
            axes.set_title(title, loc="left")
            is_named = len(numbers) < len(xs)
            places = list(range(len(xs))) if is_named else numbers
            for turn, column in enumerate(series.values()):
                points = zip(*sorted(zip(places, column, strict=True)), strict=True)
                marker = "os"[turn % 2] if len(xs) <= MARKED else ""
                axes.plot(*points, color=self.colours[palette.hue(turn)], marker=marker)
            if len(series) > 1:
                self.legend(axes.lines, map(plain, series), loc="outside right center")

            for name, axis, ticks in (("x", axes.xaxis, places), ("y", axes.yaxis, values)):
                if name in log:
                    axes.set(**{f"{name}scale": "log"})
                    axis.set_minor_formatter(NullFormatter())
                else:
                    whole = all(tick % 1 == 0 for tick in ticks)
                    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole))
                are_years = name == "x" and 1000 < min(places) <= max(places) < 3000
                form = "{:.12g}" if are_years else "{:,.12g}"
                axis.set_major_formatter(FuncFormatter(lambda at, _, form=form: form.format(at)))
            if is_named:
                names = [plain(str(name))[:LONGEST_NAME] for name in xs]
                every = len(names) * (max(map(len, names)) + 2) // LETTERS_ACROSS + 1
                axes.set_xticks(places[::every], names[::every], parse_math=False)
            if "y" not in log:
                axes.set_ylim(bottom=min(0, axes.get_ylim()[0]) if min(values) < 0 else 0)

    def _style(self) -> Any:
        colours = self.colours
        return {
            "axes.facecolor": colours["paper"],
            "axes.edgecolor": colours["faint"],
            "axes.labelcolor": colours["muted"],
            "axes.grid": True,
            "axes.grid.axis": "y",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": LARGE,
            "axes.titleweight": "bold",
            "font.size": NORMAL,
            "grid.color": colours["edge"],
            "legend.frameon": False,
            "lines.linewidth": 3.5,
            "lines.markersize": 10,
            "text.color": colours["ink"],
            "text.parse_math": False,
            **{f"{axis}tick.labelsize": SMALL for axis in "xy"},
            **{f"{axis}tick.color": colours["muted"] for axis in "xy"},
        }
