import numpy as np
import pytest
from PIL import Image

from napoleon_sim.present.plots.lettering import write_cells
from napoleon_sim.present.plots.style import canvas


@pytest.mark.parametrize("text", ["73% ±2", "+10.6\n±0.3", "Blü.", "$x$ (9 to 100)"])
def test_a_cell_is_written_where_and_as_large_as_matplotlib_would_write_it(text, tmp_path):
    def inked(write):
        with canvas("", "", 3, 2) as figure:
            axes = figure.subplots()
            axes.set_axis_off()
            write(axes)
        (tmp_path / "cell.png").write_bytes(figure.png())
        rows, columns = np.nonzero(np.array(Image.open(tmp_path / "cell.png").convert("L")) < 128)
        return [rows.min(), rows.max(), columns.min(), columns.max()]

    ours = inked(lambda axes: write_cells(axes, [(0.4, 0.6), (0, 0)], [text, ""], "black", 12))
    usual = inked(lambda axes: axes.text(0.4, 0.6, text, size=12, ha="center", va="center"))
    assert ours == pytest.approx(usual, abs=4)  # pixels, of a line that is 20 high
