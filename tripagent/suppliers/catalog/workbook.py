"""An Excel workbook's cells, as the text that they stand for."""

import re
import warnings
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path

from openpyxl import load_workbook
from openpyxl.styles.numbers import is_datetime

from tripagent.suppliers.catalog.numbers import is_currency_sign
from tripagent.suppliers.catalog.tables import plainly_decimal

_SIGN_IN_FORMAT = re.compile(r'\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|[_*].|([€£¥₩₹$])')
_HALF_A_SECOND = timedelta(milliseconds=500)


class NoWorkbook(Exception):
    pass


def sheets_of(path: Path) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden. A formula gives the value that was last saved."""
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they are about styles and extensions, which are not read
        try:
            sheets = {}
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs state them wrongly
                    sheets[sheet.title] = [
                        [_text(cell.value, cell.number_format or "") for cell in row]
                        for row in sheet.iter_rows()
                    ]
        except Exception as error:  # the library has no one class for a damaged file
            advice = "save it again as .xlsx, with no password"
            raise NoWorkbook(f"it is not an Excel workbook ({error}); {advice}") from None
    return sheets


def _text(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value)
        case datetime():
            moment = (value + _HALF_A_SECOND).replace(microsecond=0)
            is_a_day = moment.time() == datetime.min.time() and is_datetime(number_format) == "date"
            return str(moment.date() if is_a_day else moment)
        case int() | float():
            # Excel keeps 15 digits, and what lies beyond them is noise.
            digits = format(Decimal(f"{value:.15g}"), "f")
            return f"{plainly_decimal(digits)} {_currency_sign(number_format)}".rstrip()
    return str(value)


@cache
def _currency_sign(number_format: str) -> str:
    """A cell that shows €89 holds only 89."""
    signs = ("".join(groups).strip() for groups in _SIGN_IN_FORMAT.findall(number_format))
    return next(filter(is_currency_sign, signs), "")
