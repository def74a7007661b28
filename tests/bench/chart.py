"""The benchmark's figures as an SVG bar chart, with a panel for each shader."""
from xml.sax.saxutils import escape

LABEL_WIDTH, PANEL_WIDTH, BAR_ROOM, ROW_HEIGHT, TOP = 150, 190, 140, 24, 62
OURS, PEERS, INK = '#2b6cb0', '#a0aec0', '#1a202c'


def text(x: float, y: float, words: str, attributes: str = '') -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def draw(title: str, panels: dict[str, dict[str, float]], peers: set[str]) -> str:
    """Each panel maps the same labels to values, and has a linear scale of its own."""
    labels = list(next(iter(panels.values())))
    width, height = LABEL_WIDTH + PANEL_WIDTH * len(panels), TOP + ROW_HEIGHT * len(labels) + 10
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
             f'font-family="sans-serif" font-size="13" fill="{INK}">',
             '<rect width="100%" height="100%" fill="white"/>',
             text(12, 24, title, 'font-size="15" font-weight="bold"')]
    for row, label in enumerate(labels):
        parts.append(text(LABEL_WIDTH - 10, TOP + ROW_HEIGHT * row + 14, label, 'text-anchor="end"'))
    for column, (name, values) in enumerate(panels.items()):
        left = LABEL_WIDTH + PANEL_WIDTH * column
        parts.append(text(left, TOP - 10, name, 'font-weight="bold"'))
        for row, label in enumerate(labels):
            top, length = TOP + ROW_HEIGHT * row, BAR_ROOM * values[label] / max(values.values())
            parts.append(f'<rect x="{left}" y="{top}" width="{length:.1f}" height="18" '
                         f'fill="{PEERS if label in peers else OURS}"/>')
            parts.append(text(left + length + 5, top + 14, f'{values[label]:.0f}'))
    return '\n'.join(parts + ['</svg>\n'])
