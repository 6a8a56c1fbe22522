"""A run as an SVG bar chart: how many times as fast brine is, on a logarithmic scale."""

import math
from html import escape

from races import Row

WIDTH, LEFT, RIGHT, LINE = 860, 270, 220, 19
TICKS = [0.5, 1, 2, 5, 10, 20, 50, 100]
FASTER, SLOWER, INK, FAINT = "#1f7a8c", "#c8553d", "#222", "#666"


def position(ratio: float) -> float:
    share = math.log(ratio / TICKS[0]) / math.log(TICKS[-1] / TICKS[0])
    return round(LEFT + min(max(share, 0), 1) * (WIDTH - LEFT - RIGHT), 1)


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(words)}</text>'


def draw(rows: list[Row]) -> str:
    marks, y = [], 62
    for row in rows:
        y += LINE + 6
        marks.append(f'<rect x="0" y="{y - 14}" width="{WIDTH}" height="{LINE}" fill="#f1f3f4"/>')
        marks.append(text(12, y, row.title, 'font-weight="bold"'))
        for race in row.races:
            y += LINE
            ratio = race.speedup()
            start, end = sorted((position(1), position(ratio)))
            colour = FASTER if ratio >= 1 else SLOWER
            marks.append(text(LEFT - 10, y, race.work, 'text-anchor="end"'))
            marks.append(f'<rect x="{start}" y="{y - 11}" width="{end - start:.1f}" height="13" fill="{colour}"/>')
            marks.append(text(end + 6, y, f"{ratio:.3g}x {race.fastest(race.references)}"))
    height = y + LINE
    grid = []
    for tick in TICKS:
        colour = FAINT if tick == 1 else "#e4e4e4"
        grid.append(f'<path d="M{position(tick)} 62V{height - 10}" stroke="{colour}"/>')
        grid.append(text(position(tick), 56, f"{tick:g}x", f'text-anchor="middle" fill="{FAINT}"'))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" '
            f'font-family="sans-serif" font-size="13" fill="{INK}">',
            f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
            text(12, 26, "How many times as fast brine is", 'font-size="16" font-weight="bold"'),
            *grid,
            *marks,
            "</svg>\n",
        ]
    )
