"""An in-memory inventory and fulfilment library."""

from .calendars import Calendar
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
from .forecasting import backtest, economic_quantity, forecast, safety_stock
from .items import check_digit
from .money import apportion, cents, format_money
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
    "Warehouse",
    "WarehouseError",
    "WrongState",
    "apportion",
    "backtest",
    "cents",
    "check_digit",
    "economic_quantity",
    "expand_serials",
    "forecast",
    "format_money",
    "grams",
    "millilitres",
    "millimetres",
    "render_table",
    "safety_stock",
]
