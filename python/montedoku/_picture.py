"""A puzzle as a small SVG picture."""

from collections.abc import Sequence

_CELL = 22


def draw(symbols: Sequence[str], box_rows: int, box_columns: int) -> str:
    """`symbols` has a letter or a number for each cell, and nothing for a blank."""
    side = box_rows * box_columns
    end = side * _CELL

    def rules(across: int, down: int, paint: str) -> str:
        rows = "".join(f"M0 {at}H{end}" for at in range(0, end + 1, across * _CELL))
        columns = "".join(f"M{at} 0V{end}" for at in range(0, end + 1, down * _CELL))
        return f'<path d="{rows}{columns}" {paint} stroke-linecap="square"/>'

    digits = "".join(
        f'<text x="{(cell % side + 0.5) * _CELL:g}" y="{cell // side * _CELL + 16}">{symbol}</text>'
        for cell, symbol in enumerate(symbols)
        if symbol
    )
    thin = rules(1, 1, 'stroke="#BBB"')
    thick = rules(box_rows, box_columns, 'stroke="#222" stroke-width="2"')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{end + 8}" height="{end + 8}" '
        f'viewBox="-4 -4 {end + 8} {end + 8}" font-family="sans-serif" font-size="14" '
        f'text-anchor="middle"><rect width="{end}" height="{end}" fill="#FFF"/>'
        f"{thin}{thick}{digits}</svg>"
    )
