"""Sites, the zones in them and the bins in those."""

from . import checks, units
from .calendars import Calendar
from .errors import InvalidInput, WrongState
from .items import CLIMATES

BIN_KINDS = ("pick", "bulk", "quarantine")
DEFAULT_ZONE = "GENERAL"


class Site:
    """A building with its own stock and working days."""

    def __init__(self, code, rank, calendar):
        self.code = code
        self.rank = rank
        self.calendar = calendar
        self.zones = checks.Registry("zone")
        self.zones.add(DEFAULT_ZONE, Zone(DEFAULT_ZONE, "ambient", False))


class Zone:
    """A part of a site with one climate."""

    def __init__(self, code, climate, hazardous):
        self.code = code
        self.climate = climate
        self.hazardous = hazardous

    def suits(self, item):
        """Tell whether an item may be kept here."""
        if item.hazardous and not self.hazardous:
            return False
        return item.climate == self.climate


class Bin:
    """A place where stock is kept."""

    def __init__(self, code, site, zone, kind):
        self.code = code
        self.site = site
        self.zone = zone
        self.kind = kind
        self.blocked = False

    @property
    def sellable(self):
        """Whether stock kept here may be promised to anybody."""
        return self.kind != "quarantine" and not self.blocked

    def require_open(self):
        """Refuse to use a blocked bin."""
        if self.blocked:
            raise WrongState(f"bin {self.code} is blocked")


def _spot(at):
    if not isinstance(at, (tuple, list)) or len(at) != 2:
        raise InvalidInput("a bin's place is an aisle and a bay")
    return checks.positive(at[0], "aisle"), checks.positive(at[1], "bay")


class Layout:
    """Defines where stock can be kept."""

    def __init__(self, house):
        self._house = house
        self._sites = checks.Registry("site")
        self._bins = checks.Registry("bin")

    def add_site(self, code, *, rank=1, calendar=None):
        """Define a site and return its code.

        Args:
            rank: Orders that may be split draw on sites of lower rank first.
            calendar: Its working days; Monday to Friday by default.
        """
        code = self._sites.fresh(code)
        self._sites.add(code, Site(code, checks.whole(rank, "rank"), calendar or Calendar()))
        return code

    def add_zone(self, code, *, site=None, climate="ambient", hazardous=False):
        """Define a zone in a site and return its code.

        Args:
            climate: ``ambient``, ``chilled`` or ``frozen``.
            hazardous: Whether hazardous items may be kept in it.
        """
        zones = self.site(site).zones
        code = zones.fresh(code)
        zones.add(code, Zone(code, checks.choice(climate, CLIMATES, "climate"), hazardous))
        return code

    def add_bin(
        self,
        code,
        *,
        site=None,
        zone=DEFAULT_ZONE,
        kind="pick",
        at=(1, 1),
        max_units=None,
        max_weight=None,
        max_volume=None,
        mixed=True,
    ):
        """Define a bin and return its code.

        Args:
            kind: ``pick``, ``bulk`` or ``quarantine``.
            at: Its aisle and bay.
            max_units: The most base units that it holds.
            max_weight: The most weight that it bears.
            max_volume: The most volume that it holds.
            mixed: Whether different items may share it.
        """
        code = self._bins.fresh(code)
        home = self.site(site)
        bin_ = Bin(code, home, home.zones.get(zone), checks.choice(kind, BIN_KINDS, "bin kind"))
        bin_.aisle, bin_.bay = _spot(at)
        bin_.max_units = checks.optional(checks.positive, max_units, "max_units")
        bin_.max_weight = checks.optional(units.grams, max_weight)
        bin_.max_volume = checks.optional(units.millilitres, max_volume)
        bin_.mixed = mixed
        self._bins.add(code, bin_)
        return code

    def add_rack(self, prefix, aisles, bays, **options):
        """Define a grid of like bins, coded ``PREFIX-aisle-bay``, and return their codes."""
        spots = {}
        for aisle in range(1, checks.positive(aisles, "aisles") + 1):
            for bay in range(1, checks.positive(bays, "bays") + 1):
                spots[self._bins.fresh(f"{prefix}-{aisle:02d}-{bay:02d}")] = (aisle, bay)
        return [self.add_bin(code, at=at, **options) for code, at in spots.items()]

    def site(self, code=None):
        """Return the live record of a site, by default the home site."""
        if code is None:
            return next(iter(self._sites))
        return self._sites.get(code)

    def site_filter(self, code):
        """Return the record of a site, or None for a question about all sites."""
        return checks.optional(self._sites.get, code)

    def other_sites(self, site):
        """List the other sites, by rank and then code."""
        others = [other for other in self._sites if other is not site]
        return sorted(others, key=lambda other: (other.rank, other.code))

    def bin(self, code):
        """Return the live record of a bin."""
        return self._bins.get(code)

    def bin_at(self, code, site):
        """Return the record of a bin that has to be in a given site."""
        bin_ = self.bin(code)
        if bin_.site is not site:
            raise InvalidInput(f"bin {bin_.code} is not at {site.code}")
        return bin_

    def bins_of(self, site):
        """List the records of a site's bins in code order."""
        return [bin_ for bin_ in self._bins.by_code() if bin_.site is site]

    def bins(self, *, site=None, zone=None, kind=None):
        """List the codes of a site's bins, optionally of one zone or kind."""
        home = self.site(site)
        found = self.bins_of(home)
        if zone is not None:
            wanted = home.zones.get(zone)
            found = [bin_ for bin_ in found if bin_.zone is wanted]
        if kind is not None:
            checks.choice(kind, BIN_KINDS, "bin kind")
            found = [bin_ for bin_ in found if bin_.kind == kind]
        return [bin_.code for bin_ in found]

    def block(self, code):
        """Take a bin out of use, and return the orders that lose reserved stock."""
        bin_ = self.bin(code)
        bin_.require_open()
        bin_.blocked = True
        return self._house.reservations.drop_unusable()

    def unblock(self, code):
        """Put a blocked bin back into use."""
        bin_ = self.bin(code)
        if not bin_.blocked:
            raise WrongState(f"bin {bin_.code} is not blocked")
        bin_.blocked = False
