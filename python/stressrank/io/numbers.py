"""Numbers from text cells, with decimal commas and thousands marks."""

import numpy as np
import pandas as pd
import pyarrow as pa

from stressrank.io.tables import NO_VALUE, Table

_MISSING = [*NO_VALUE, "-nan", "#div/0!", "#num!", "#value!"]
_FLAGS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_NUMBER = r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf|infinity)"


def to_numbers(table: Table, cells: pd.DataFrame, *, remedy: str = "", counts: bool = False) -> pd.DataFrame:
    """The cells as floats, NaN where missing. Infinities stay. Text and ambiguous marks are errors."""
    if cells.empty:
        return cells.astype(float)
    text = pd.concat([cells[name] for name in cells], ignore_index=True)

    def fail(where: pd.Series, cause: str) -> Exception:
        column, row = divmod(int(where.idxmax()), len(cells))
        value = cells.iat[row, column]
        return table.error(cells.index[row], f"'{value}' in column '{cells.columns[column]}' {cause}")

    if not (text.str.isdecimal() & text.str.isascii()).all():
        if not text.str.isascii().all():
            # Full-width digits and narrow spaces become plain ones.
            text = text.str.normalize("NFKC").str.replace("\u2212", "-").str.replace("\u2019", "")
        text = text.str.lower().str.replace("[ ']", "", regex=True)
        text = text.replace(_FLAGS).mask(text.isin(_MISSING), "nan")
        comma = _role(text, ",")
        dot = _role(text, ".")
        if dot == "unclear" and comma != "decimal" and not counts and table.delimiter != ";":
            dot = "decimal"
        for mark, role, other in ((",", comma, dot), (".", dot, comma)):
            if role == "unclear" and other != "decimal":
                where = text.str.contains(mark, regex=False)
                raise fail(where, "could be a decimal or thousands. Save it with no thousands separator.")
            if role in ("unclear", "thousands"):
                text = text.str.replace(mark, "", regex=False)
        text = text.str.replace(",", ".", regex=False)
        if (wrong := ~(text.str.fullmatch(f"{_NUMBER}|nan") & text.str.isascii())).any():
            raise fail(wrong, f"is not a number. {remedy}".strip())
    values = pa.array(text).cast(pa.float64()).to_numpy()
    values = values.reshape(cells.shape[::-1]).T
    return pd.DataFrame(values, index=cells.index, columns=cells.columns)


def at_the_extremes(values: pd.Series, least: float = 0) -> pd.Series:
    """Infinities become as large as the largest finite value, or as `least`. Cuffdiff writes them as 1.8e308."""
    sizes = values.abs()
    largest = np.nanmax([least, sizes[sizes < 1e300].max()])
    return values.clip(-largest, largest)


def _role(text: pd.Series, mark: str) -> str:
    """What a comma or a dot means throughout the table."""
    marked = text[text.str.contains(mark, regex=False)]
    if marked.empty:
        return "absent"
    other = "." if mark == "," else ","
    if not marked.str.fullmatch(rf"[+-]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{other}]\d+)?").all():
        return "decimal"
    return "unclear" if marked.str.fullmatch(rf"[+-]?\d+[{mark}]\d{{3}}").all() else "thousands"
