"""What recbt's widgets share: a still picture beside them, and leaving nothing behind."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from recbt.player.cells import close_on_rerun

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# Reopened with a new kernel, the widget would say "model not found" above its still picture.
HIDE_IF_DEAD = (
    '<style class="recbt-saved">.jp-OutputArea-child:has(.recbt-saved), '
    ".jp-OutputArea-child:has(.recbt-saved) + * > .jupyter-widgets { display: none }</style>"
)


def styled(widget: Any, style: str) -> Any:
    widget.add_class(f"recbt-{style}")
    return widget


def button(label: str, tooltip: str, action: Callable[[], object]) -> Any:
    made = widgets.Button(description=label, tooltip=tooltip)
    made.on_click(lambda _: action())
    return made


class Box(widgets.VBox):
    def __init__(self) -> None:
        super().__init__()
        close_on_rerun(self.close)

    def still(self) -> bytes:
        """The PNG that stands in for it where there is no kernel."""
        raise NotImplementedError

    def live_view(self) -> dict[str, Any]:
        """The output that shows the widget, with no text for nbval to compare."""
        return {WIDGET_VIEW: self._repr_mimebundle_()[WIDGET_VIEW]}

    def _ipython_display_(self) -> None:
        # Separate outputs, since JupyterLab would prefer a dead widget to a picture with it.
        show: Any = display
        show({"text/html": HIDE_IF_DEAD}, raw=True)
        if self.comm:
            show(self.live_view(), raw=True)
        show({"image/png": self.still(), "text/plain": repr(self)}, raw=True)

    def close(self) -> None:
        """Close every widget inside it too."""
        if self.comm:
            for part in _parts(self):
                part.close()
        super().close()


def _parts(widget: Any) -> list[Any]:
    inside = [part for child in getattr(widget, "children", ()) for part in [child, *_parts(child)]]
    return inside + [getattr(widget, name) for name in ("layout", "style") if hasattr(widget, name)]
