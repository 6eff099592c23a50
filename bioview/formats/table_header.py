"""Finding a joint table's header, and what each of its columns holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from bioview.formats.csv_text import SEPARATORS, split_cells
from bioview.formats.joint_names import is_joint, recognise, squashed, words
from bioview.formats.layouts import JOINT_COUNTS
from bioview.formats.numbers import is_number
from bioview.formats.options import BadFile
from bioview.formats.text import MAX_COLUMNS, check_count, shown, top_lines

_FEWEST_POINTS = 3
_LONGEST_HEADING = 200
_UNIT = re.compile(r"(?:\s*[\[(]\w*[^\Wxyz]\w*[\])]|[_ ](?:m|cm|mm))$", re.IGNORECASE)
_STYLES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<name>.+?)[\s_.\-:/\[(]*(?P<axis>[xyz])[\])]?",
        r"(?P<axis>[xyz])[\s_.\-:/]*(?P<name>.+)",
        r"(?P<name>.+)[_. ](?P<axis>[xyz])(?P<rest>[_. ].+)",
    )
]
_PLACE_WORDS = "pos|position|camera|space|joint|landmark|world|coord|coordinate|3d"
_BARE_AXIS = re.compile(rf"(?:{_PLACE_WORDS})*([xyz])(?:{_PLACE_WORDS}|mm|cm|m|\d)*")
_NOT_A_PLACE = re.compile(
    r"rot|rotation|ori|orient|orientation|q|quat|quaternion|angle|euler|vel|velocity|speed|acc|"
    r"accel|acceleration|gyro|colou?r|depth|pixel|px|screen|lean|floor"
)
_JOINT_COLUMN = (
    r"(joint|landmark|keypoint|bodypart|bone|marker|point|lm)(name|type|id|index|idx|no|number)?",
    r"name|type|id|index|idx",
)
_LINES_BELOW = 40

Columns = tuple[int, int, int]
Cells = tuple[str, ...]


@dataclass(frozen=True)
class Header:
    line: int
    """Its index among the file's lines."""
    separator: str
    headings: tuple[str, ...]
    points: dict[str, Columns]
    """The x, y and z columns of each point. Where one cell holds all three, they are equal."""
    joint_column: int | None = None
    """In a table with a row for each joint, the column that names it."""

    def find(self, pattern: str) -> int | None:
        """The first column whose heading, as bare lower-case letters and digits, matches."""
        matches = (re.fullmatch(pattern, squashed(heading)) for heading in self.headings)
        return next((column for column, match in enumerate(matches) if match), None)


def find_header(lines: Sequence[str]) -> Header | None:
    for index, line in enumerate(top_lines(lines)):
        if not re.search("[xyzXYZ]|[a-zA-Z]{4}", line):
            continue
        headers = [_header(lines, index, mark) for mark in SEPARATORS if mark in line]
        if found := [header for header in headers if header]:
            header = max(found, key=lambda header: len(header.points))
            marks = (mark for mark in (header.separator, *SEPARATORS) if _fits(header, lines, mark))
            return replace(header, separator=next(marks, header.separator))
    return None


def _fits(header: Header, lines: Sequence[str], separator: str) -> bool:
    """Whether it gives the rows below a cell for each heading. A typed header may use another."""
    below = lines[header.line + 1 : header.line + 1 + _LINES_BELOW]
    return any(0 <= len(_cells(line, separator)) - len(header.headings) <= 1 for line in below)


def _cells(line: str, separator: str) -> Cells:
    if line.count(separator) > MAX_COLUMNS and separator != " ":
        check_count(line.rstrip(separator).count(separator) + 1, MAX_COLUMNS, "columns")
    cells = split_cells(line.lstrip("#%"), separator)[:MAX_COLUMNS]
    return tuple(cell[-_LONGEST_HEADING:].strip("'") for cell in cells)


def _header(lines: Sequence[str], index: int, separator: str) -> Header | None:
    headings = _cells(lines[index], separator)
    if separator == " " and any(mark in cell for cell in headings for mark in ",;|"):
        return None
    axes = "".join(map(_bare_axis, headings))
    bare = [(at, at + 1, at + 2) for at in (m.start() for m in re.finditer("xyz", axes))]
    if len(bare) < _FEWEST_POINTS and (points := _named_points(headings)):
        return Header(index, separator, headings, points)
    header, has_axes = Header(index, separator, headings, {}), set("xyz") <= set(axes)
    if "xy" in axes and not has_axes and _fits(header, lines, separator):
        raise _only_2d()
    if not has_axes and sum(map(is_joint, headings)) < 2 * _FEWEST_POINTS:
        return None
    following = lines[index + 1 : index + 1 + _LINES_BELOW]
    below = [_cells(line, separator) for line in following if line.strip()]
    if len(bare) >= _FEWEST_POINTS:
        above = [_cells(line, separator) for line in lines[max(index - 5, 0) : index]]
        return _stacked_header(header, bare, above, below)
    return _long_header(header, axes, below) if has_axes else _header_of_names(header, below)


def _only_2d() -> BadFile:
    return BadFile("has x and y but no z, and bioview needs 3D joints. Open the video instead.")


def _bare_axis(heading: str) -> str:
    """The axis of a heading such as "X (m)" that names no joint, or else a blank."""
    found = _BARE_AXIS.fullmatch(squashed(heading))
    return found[1] if found and not re.search("[=:]", heading) else " "


def _cell(row: Sequence[str], column: int) -> str:
    return row[column] if 0 <= column < len(row) else ""


def _long_header(header: Header, axes: str, below: list[Cells]) -> Header | None:
    """One x, y and z, beside a column that says whose they are."""
    named = [
        len({cell for row in below if is_joint(cell := _cell(row, column))})
        for column in range(len(axes))
    ]
    by_heading = (column for p in _JOINT_COLUMN if (column := header.find(p)) is not None)
    joint = named.index(max(named)) if max(named) >= _FEWEST_POINTS else next(by_heading, None)
    columns = axes.index("x"), axes.index("y"), axes.index("z")
    return None if joint is None else replace(header, points={"": columns}, joint_column=joint)


@lru_cache(maxsize=64)
def _named_points(headings: tuple[str, ...]) -> dict[str, Columns]:
    """Headings such as Head_x, xHead and "Head X (m)"."""
    groups = max((_by_name(headings, style) for style in _STYLES), key=_completeness)
    points = {name: _xyz(axes) for name, axes in groups.items() if len(axes) == 3}
    partial = {name: axes for name, axes in groups.items() if len(axes) == 2 and is_joint(name)}
    if len(partial) >= _FEWEST_POINTS > len(points) and not any("z" in a for a in partial.values()):
        raise _only_2d()
    if len(points) < _FEWEST_POINTS:
        return {}
    known = {found.plain for found in map(recognise, points) if found}
    for name, axes in partial.items():
        if (found := recognise(name)) and found.plain not in known:
            (absent,) = set("xyz") - set(axes)
            raise BadFile(f"has no {absent} column for {shown(name)}. Add it, or check the header.")
    # MediaPipe's world landmarks are more exact than those in the picture beside them.
    world = {name: columns for name, columns in points.items() if "world" in name.lower()}
    return _with_one_pattern(world if len(world) >= _FEWEST_POINTS else points)


def _by_name(headings: Sequence[str], style: re.Pattern[str]) -> dict[str, dict[str, list[int]]]:
    groups: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    spellings: dict[str, str] = {}
    for column, heading in enumerate(headings):
        if found := style.fullmatch(_UNIT.sub("", heading)):
            name = found["name"] + found.groupdict().get("rest", "")
            if not any(map(_NOT_A_PLACE.fullmatch, words(name))):
                name = spellings.setdefault(squashed(name), name)
                groups[name][found["axis"].lower()].append(column)
    for name, axes in groups.items():
        if len(axes) == 3 and is_joint(name) and any(len(same) > 1 for same in axes.values()):
            raise BadFile(f"has two columns for one axis of {shown(name)}. Remove one of them.")
    return groups


def _completeness(groups: dict[str, dict[str, list[int]]]) -> tuple[int, int]:
    sizes = [len(axes) for axes in groups.values()]
    return sizes.count(3), sizes.count(2)


def _xyz(axes: dict[str, list[int]]) -> Columns:
    return axes["x"][0], axes["y"][0], axes["z"][0]


def _with_one_pattern(points: dict[str, Columns]) -> dict[str, Columns]:
    """Where joints are only numbered, as in P0 to P31, put them in order and drop the rest."""
    patterns = {name: re.sub(r"\d+(?=\D*$)", "#", name) for name in points}
    counts = Counter(patterns.values())
    pattern = max(counts, key=lambda pattern: (counts[pattern] in JOINT_COUNTS, counts[pattern]))
    known = {found.plain for found in map(recognise, points) if found}
    if counts[pattern] < 10 or len(known) > _FEWEST_POINTS:
        return points
    names = [name for name in points if patterns[name] == pattern]
    names.sort(key=lambda name: int(re.findall(r"\d+", name)[-1]))
    return {name: points[name] for name in names}


def _stacked_header(
    header: Header, triples: list[Columns], above: list[Cells], below: list[Cells]
) -> Header:
    """Plain x, y, z headings, whose joints are named in a line above or in the cell before."""
    triples = [t for t in triples if "rotation" not in (_cell(r, t[0]).lower() for r in above)]
    candidates = [[_cell(row, x) for x, _, _ in triples] for row in above]
    candidates += [[_cell(row, x - 1) for x, _, _ in triples] for row in [header.headings, *below]]
    names = max(candidates, key=lambda names: len(set(map(recognise, names))))
    if len(set(names)) < len(names) or not any(map(recognise, names)):
        names = [str(number) for number in range(len(triples))]
    merged = tuple(
        heading or next(filter(None, (_cell(row, column) for row in reversed(above))), "")
        for column, heading in enumerate(header.headings)
    )
    return replace(header, headings=merged, points=dict(zip(names, triples, strict=True)))


def _header_of_names(header: Header, below: list[Cells]) -> Header | None:
    """Headings that only name a joint. Each stands over a cell such as "(0.1, 0.5, 2.7)", or over
    the first of three columns."""
    firsts: dict[str, int] = {}
    for column, heading in enumerate(header.headings):
        if is_joint(name := re.sub(r"[_.\[ ]+[0-3]\]?$", "", heading)):
            firsts.setdefault(name, column)
    columns = list(firsts.values())
    if len(columns) < 2 * _FEWEST_POINTS or not below:
        return None
    if any(len(triple(_cell(row, columns[0])).split()) == 3 for row in below):
        return replace(header, points={name: (c, c, c) for name, c in firsts.items()})
    if not is_number(_cell(below[0], columns[0])):
        return None
    if min(later - column for column, later in pairwise(columns)) < 3:
        return None
    headings = header.headings + ("",) * (len(below[0]) - len(header.headings))
    points = {name: (c, c + 1, c + 2) for name, c in firsts.items()}
    return replace(header, headings=headings, points=points)


def triple(cell: str) -> str:
    """The numbers of a cell that holds a whole point, between blanks."""
    cell = cell.strip("()[]<>{} ")
    if " " in cell or ";" in cell:  # Any other commas are decimal marks.
        return cell.replace(", ", " ").replace(";", " ")
    return cell.replace(",", " ")
