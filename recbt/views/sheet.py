"""A matplotlib figure of a given size in pixels, which needs no pyplot."""

import io

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from recbt.views.pen import Pen

DPI = 96


class Sheet(Figure):
    def __init__(self, width: int, height: int) -> None:
        size = (width + 0.01) / DPI, (height + 0.01) / DPI
        super().__init__(size, dpi=DPI, facecolor="white")
        self.set_layout_engine("none")
        self.agg = FigureCanvasAgg(self)
        self.pixels = width, height

    def area(self, left: float, top: float, width: float, height: float) -> Axes:
        across, down = self.pixels
        return self.add_axes(
            (left / across, 1 - (top + height) / down, width / across, height / down)
        )

    def pen(self, left: float, top: float, width: float, height: float) -> Pen:
        return Pen(self.area(left, top, width, height), width, height)

    def image(self) -> Image.Image:
        self.agg.draw()  # type: ignore[no-untyped-call]
        pixels = self.agg.buffer_rgba()  # type: ignore[no-untyped-call]
        return Image.frombuffer("RGBA", pixels.shape[1::-1], pixels, "raw", "RGBA", 0, 1).convert(
            "RGB"
        )

    def png(self, effort: int = 6) -> bytes:
        file = io.BytesIO()
        self.image().save(file, "png", compress_level=effort)
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png()

    def __repr__(self) -> str:
        return "<Picture>"
