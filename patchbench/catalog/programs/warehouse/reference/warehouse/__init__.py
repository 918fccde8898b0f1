"""An in-memory inventory and fulfilment library."""

from .calendars import Calendar
from .commerce.taxes import split_gross
from .commerce.terms import PaymentTerms, late_interest
from .common.periods import Recurrence, split_period
from .common.stats import histogram, outliers, pareto, percentile, summarise
from .common.tariffs import Tariff
from .common.timeslots import free_hours
from .core import Warehouse
from .errors import (
    Duplicate,
    InvalidInput,
    NoRoom,
    NoService,
    NotFound,
    OutOfStock,
    WarehouseError,
    WrongState,
)
from .exchange.checkdigits import add_check, is_valid, sscc
from .exchange.delimited import read_delimited, write_delimited
from .exchange.duties import format_commodity
from .exchange.elements import decode_elements, encode_elements
from .exchange.exports import read_advice
from .exchange.fixedwidth import RecordLayout
from .exchange.labels import render_label
from .forecasting import backtest, economic_quantity, forecast, safety_stock
from .items import check_digit
from .money import apportion, cents, format_money
from .operations.sampling import SamplingPlan, inspection_level
from .reports import render_table
from .routes import Floor
from .serials import expand_serials
from .units import grams, millilitres, millimetres

__all__ = [
    "Calendar",
    "Duplicate",
    "Floor",
    "InvalidInput",
    "NoRoom",
    "NoService",
    "NotFound",
    "OutOfStock",
    "PaymentTerms",
    "RecordLayout",
    "Recurrence",
    "SamplingPlan",
    "Tariff",
    "Warehouse",
    "WarehouseError",
    "WrongState",
    "add_check",
    "apportion",
    "backtest",
    "cents",
    "check_digit",
    "decode_elements",
    "economic_quantity",
    "encode_elements",
    "expand_serials",
    "forecast",
    "format_commodity",
    "format_money",
    "free_hours",
    "grams",
    "histogram",
    "inspection_level",
    "is_valid",
    "late_interest",
    "millilitres",
    "millimetres",
    "outliers",
    "pareto",
    "percentile",
    "read_advice",
    "read_delimited",
    "render_label",
    "render_table",
    "safety_stock",
    "split_gross",
    "split_period",
    "sscc",
    "summarise",
    "write_delimited",
]
