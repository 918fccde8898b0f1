"""The object that ties all parts of the library together."""

from . import checks
from .allocation import Reservations
from .analysis import Analysis
from .calendars import add_days
from .carriers import Carriers
from .cartons import Packing
from .commerce.credits import Credits
from .commerce.customers import Customers
from .commerce.desk import Desk
from .commerce.invoices import Invoices
from .commerce.payments import Payments
from .commerce.pricelists import Pricing
from .commerce.promotions import Promotions
from .commerce.receivables import Receivables
from .commerce.storage import Storage
from .commerce.subscriptions import Subscriptions
from .commerce.taxes import Taxes
from .costing import Costing
from .counts import Counts
from .errors import InvalidInput
from .exchange.customs import Customs
from .exchange.duties import Duties
from .exchange.exports import Exports
from .exchange.imports import Imports
from .exchange.labels import Labels
from .items import Items
from .journal import Journal
from .kits import Kits
from .layout import Layout
from .lots import Lots
from .operations.crossdock import CrossDock
from .operations.docks import Docks
from .operations.inspections import Quality
from .operations.labour import Labour
from .operations.metrics import Metrics
from .operations.recalls import Recalls
from .operations.roster import Roster
from .operations.slotting import Slotting
from .orders import Orders
from .planning import Planning
from .purchasing import Purchasing
from .putaway import Putaway
from .reports import Reports
from .returns import Returns
from .serials import Serials
from .shipping import Shipping
from .stock import Stock
from .store import Store
from .transfers import Transfers
from .waves import Waves


class Warehouse:
    """One company's stock, in one or more sites.

    Args:
        today: The date on which the books open.
        site: The code of the home site.
        calendar: The working days of the home site.
        bins: Codes of plain pick bins to define in the home site.
        items: SKUs of plain items to define.
    """

    def __init__(self, today, *, site="MAIN", calendar=None, bins=(), items=()):
        self.date = checks.day(today)
        self.items = Items()
        self.layout = Layout(self)
        self.journal = Journal(self)
        self.lots = Lots(self)
        self.serials = Serials(self)
        self.store = Store(self)
        self.costing = Costing(self)
        self.putaway = Putaway(self)
        self.stock = Stock(self)
        self.kits = Kits(self)
        self.purchasing = Purchasing(self)
        self.reservations = Reservations(self)
        self.orders = Orders(self)
        self.waves = Waves(self)
        self.packing = Packing(self)
        self.carriers = Carriers(self)
        self.shipping = Shipping(self)
        self.returns = Returns(self)
        self.transfers = Transfers(self)
        self.counts = Counts(self)
        self.planning = Planning(self)
        self.analysis = Analysis(self)
        self.reports = Reports(self)
        self.customers = Customers(self)
        self.pricing = Pricing(self)
        self.promotions = Promotions(self)
        self.taxes = Taxes(self)
        self.desk = Desk(self)
        self.invoices = Invoices(self)
        self.credits = Credits(self)
        self.payments = Payments(self)
        self.receivables = Receivables(self)
        self.subscriptions = Subscriptions(self)
        self.storage = Storage(self)
        self.docks = Docks(self)
        self.roster = Roster(self)
        self.labour = Labour(self)
        self.slotting = Slotting(self)
        self.crossdock = CrossDock(self)
        self.quality = Quality(self)
        self.recalls = Recalls(self)
        self.metrics = Metrics(self)
        self.labels = Labels(self)
        self.imports = Imports(self)
        self.exports = Exports(self)
        self.duties = Duties(self)
        self.customs = Customs(self)
        self.layout.add_site(site, calendar=calendar)
        for code in bins:
            self.layout.add_bin(code)
        for sku in items:
            self.items.add(sku)

    @property
    def today(self):
        """The current date as ISO text."""
        return checks.iso(self.date)

    def advance(self, to=1):
        """Move on by some days or to a date, and list the orders that lose expired stock."""
        day = add_days(self.date, to) if isinstance(to, int) else checks.day(to)
        if day < self.date:
            raise InvalidInput("time cannot run backwards")
        self.date = day
        return self.reservations.drop_unusable()
