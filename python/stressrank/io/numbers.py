"""Numbers from text cells, with decimal commas and thousands marks."""

import numpy as np
import pandas as pd
import pyarrow as pa

from stressrank.io.tables import Table

_MISSING = ["", "na", "n/a", "nan", "none", "null", "-", "--", ".", "#n/a", "<na>"]
_FLAGS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_NUMBER = r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf)"


def to_numbers(table: Table, cells: pd.DataFrame, *, remedy: str = "", counts: bool = False) -> pd.DataFrame:
    """The cells as floats, NaN where missing. Text and ambiguous marks are errors."""
    if cells.empty:
        return cells.astype(float)
    text = pd.concat([cells[name] for name in cells], ignore_index=True)

    def fail(where: pd.Series, cause: str) -> Exception:
        column, row = divmod(int(where.idxmax()), len(cells))
        value = cells.iat[row, column]
        return table.error(cells.index[row], f"'{value}' in column '{cells.columns[column]}' {cause}")

    if not (text.str.isdecimal() & text.str.isascii()).all():
        text = text.str.lower().str.replace("[ \u00a0\u202f']", "", regex=True).str.replace("\u2212", "-")
        text = text.replace(_FLAGS).mask(text.isin(_MISSING), "nan")
        comma, dot = _role(text, ","), _role(text, ".")
        if dot == "unclear" and comma != "decimal" and not counts and table.delimiter != ";":
            dot = "decimal"
        for mark, role, other in ((",", comma, dot), (".", dot, comma)):
            if role == "unclear" and other != "decimal":
                where = text.str.contains(mark, regex=False)
                raise fail(where, "could be a decimal or thousands. Save it with no thousands separator.")
            if role in ("unclear", "thousands"):
                text = text.str.replace(mark, "", regex=False)
        text = text.str.replace(",", ".", regex=False)
        if (wrong := ~text.str.fullmatch(f"{_NUMBER}|nan")).any():
            raise fail(wrong, f"is not a number. {remedy}".strip())
    values = pa.array(text).cast(pa.float64()).to_numpy()
    values = np.where(np.isfinite(values), values, np.nan).reshape(cells.shape[::-1]).T
    return pd.DataFrame(values, index=cells.index, columns=cells.columns)


def _role(text: pd.Series, mark: str) -> str:
    """What a comma or a dot means throughout the table."""
    marked = text[text.str.contains(mark, regex=False)]
    if marked.empty:
        return "absent"
    other = "." if mark == "," else ","
    if not marked.str.fullmatch(rf"[+-]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{other}]\d+)?").all():
        return "decimal"
    return "unclear" if marked.str.fullmatch(rf"[+-]?\d+[{mark}]\d{{3}}").all() else "thousands"
